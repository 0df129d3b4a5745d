// Counts that no total needs, and so no reading pays for.
import { type Counter, counterOf } from '../../base/counters/counter.ts';
import type { Engine, PricedReading } from './engine.ts';

/** With the reading's own counter, or the estimate for it: these texts are never sent anywhere. */
export const counting = <Result>(
  { tokenizer }: Engine,
  { inventory }: PricedReading,
  work: (counter: Counter) => Result,
): Promise<Result> =>
  tokenizer.counting(({ o200k, qwen }) => work(counterOf(inventory.counter.id, { o200k, qwen }, inventory.model.id)));

/** By id: what an item loads later. Null where Tare does not have the text, as with a skill that the client ships. */
export type LaterTokens = ReadonlyMap<string, number | null>;

export function laterTokens(engine: Engine, priced: PricedReading): Promise<LaterTokens> {
  const waiting = priced.inventory.items.filter(({ later }) => later !== undefined);
  return counting(engine, priced, ({ count }) => {
    return new Map(
      waiting.map(({ id, tokens }) => {
        const { later, sent } = priced.declared.get(id) ?? {};
        return [id, later?.text !== undefined ? count(later.text) : sent === '' ? tokens : null];
      }),
    );
  });
}
