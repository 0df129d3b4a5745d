import * as z from 'zod/mini';
import { TOTAL_NAMES } from './budget.ts';

const amount = z.number().check(z.nonnegative());
export const budgetShape = z.strictObject({ amount, unit: z.enum(['tokens', 'percent']), total: z.enum(TOTAL_NAMES) });
export const ownBudgetsShape = z.strictObject({
  here: z.nullable(z.union([budgetShape, z.literal('exempt')])),
  forAll: z.nullable(budgetShape),
});
export const preferencesShape = z.strictObject({
  budget: z.nullable(budgetShape),
  keep: z.array(z.string()),
  requestsPerQuestion: z.nullable(z.number().check(z.positive())),
  price: z.nullable(amount),
  cachedPrice: z.nullable(amount),
});
