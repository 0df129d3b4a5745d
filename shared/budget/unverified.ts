import type { Inventory } from '../inventory/inventory.ts';
import type { Weighing } from '../totals/totals.ts';
import { clientLimitWarning } from './budget.ts';

/** Follows "Not verified", wherever such a client's totals show. */
export const whyUnverified = ({ client }: Inventory): string =>
  `Tare cannot run ${client.title}, so these figures rest on its documentation. They leave out its built-in tools and its system prompt, which are unknown.`;

/** What a person has to know beside a client's totals. */
export const cautionLines = (inventory: Inventory, weighing: Weighing): string[] =>
  [inventory.unverified && `Not verified: ${whyUnverified(inventory)}`, clientLimitWarning(inventory, weighing)].filter(
    (line) => typeof line === 'string',
  );
