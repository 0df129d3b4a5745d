import type { CounterInfo } from '../../shared/inventory.ts';
import type { Size } from '../clients/measured.ts';
import { TareError } from '../errors.ts';

export interface Counter {
  count(text: string): number;
  /** For a text of which only the size was kept. */
  scale(size: Size): number;
}

const FACTORS = new Map([
  ['o200k', 1],
  ['claude', 1.7],
  ['claude-legacy', 1.3],
]);

const divisorOf = (id: string): number => Number(/^chars:(\d*\.?\d+)$/.exec(id)?.[1] ?? 0);

export const isCounter = (id: string): boolean => FACTORS.has(id) || divisorOf(id) > 0;

export function assertCounter(id: string): void {
  if (isCounter(id)) return;
  const names = [...FACTORS.keys()].join(', ');
  throw new TareError(
    'usage',
    `There is no counter "${id}". Use ${names}, or chars:N with a number, such as chars:3.5.`,
  );
}

export function counterOf(id: string, o200k: (text: string) => number): Counter {
  const factor = FACTORS.get(id);
  if (factor !== undefined) {
    return { count: (text) => Math.round(o200k(text) * factor), scale: (size) => Math.round(size.tokens * factor) };
  }
  const divisor = divisorOf(id);
  return { count: (text) => Math.ceil(text.length / divisor), scale: (size) => Math.ceil(size.chars / divisor) };
}

/** `exact`: the model is known to use o200k. */
export function describeCounter(id: string, model: string | null, exact: boolean): CounterInfo {
  const factor = FACTORS.get(id);
  if (factor === undefined)
    return { id, estimate: true, basis: `An estimate: characters ÷ ${divisorOf(id)}, rounded up.` };
  if (factor !== 1) {
    return {
      id,
      estimate: true,
      basis: `An estimate: the o200k count × ${factor}, as Claude's tokenizer is not public.`,
    };
  }
  if (exact) return { id, estimate: false, basis: 'Counted with o200k, the tokenizer of this model.' };
  const doubt = model === null ? 'no model is named' : `${model} may use another tokenizer`;
  return { id, estimate: true, basis: `An estimate: counted with o200k, and ${doubt}.` };
}
