// A team's figure must not rest on one person's history, so what only a session shows is committed for everybody.
import type { Item } from '../../../shared/inventory/items.ts';
import type { ItemSnapshot } from '../stores/team-file.ts';
import type { PricedItems } from './items.ts';

type Priced = Pick<PricedItems, 'items' | 'declared'>;

export function snapshotsOf({ items, declared }: Priced, counter: string): ItemSnapshot[] {
  return items.flatMap(({ id, name, tokens, seenAt }) => {
    const basis = declared.get(id)?.basis;
    if (basis === undefined || tokens === null || seenAt === undefined) return [];
    return [{ name, basis, counter, tokens, seenAt: new Date(seenAt).toISOString() }];
  });
}

/** The first snapshot that fits counts. */
export function withSnapshots(
  { items, declared }: Priced,
  counter: string,
  seen: readonly ItemSnapshot[] = [],
): Item[] {
  return items.map((item) => {
    const basis = item.tokens === null ? declared.get(item.id)?.basis : undefined;
    const own = basis && seen.find((snapshot) => snapshot.basis === basis && snapshot.counter === counter);
    if (!own) return item;
    return { ...item, tokens: own.tokens, upfront: item.upfront ?? own.tokens, seenAt: Date.parse(own.seenAt) };
  });
}
