// What happens to the items that a draft does not name, each in one sentence.
import { type Change, changeId } from '../../../shared/changes/change.ts';
import { formatList, formatTokens, plural } from '../../../shared/inventory/format.ts';
import { descendantsOf, ITEM_LABELS, type Item, itemWithId } from '../../../shared/inventory/items.ts';
import { groupedBy } from '../../base/collections.ts';
import type { Side } from './side.ts';

interface Moved {
  item: Item;
  was: number;
  now: number;
}

function movedIn(changes: readonly Change[], { inventory: before }: Side, { inventory: after }: Side): Moved[] {
  const named = changes.filter(({ kind }) => kind === 'item').map((change) => ({ id: changeId(change) }));
  const brought = [before, after].flatMap((inventory) => named.flatMap((item) => descendantsOf(inventory, item)));
  const asked = new Set([...named, ...brought].map(({ id }) => id));
  return [...after.items, ...before.items.filter(({ id }) => !itemWithId(after, id))]
    .filter(({ id }) => !asked.has(id))
    .map((item) => {
      const [was = 0, now = 0] = [before, after].map((inventory) => itemWithId(inventory, item.id)?.upfront ?? 0);
      return { item, was, now };
    })
    .filter(({ was, now }) => was !== now);
}

function sentenceOn(moved: Moved[]): string[] {
  const [first] = moved;
  if (!first) return [];
  const { noun } = ITEM_LABELS[first.item.kind];
  const tokens = formatTokens(Math.abs(moved.reduce((sum, { was, now }) => sum + now - was, 0)));
  const names = formatList(moved.map(({ item }) => item.name));
  const which = moved.length === 1 ? `the ${noun} ${names}` : `${plural(moved.length, noun)} (${names})`;
  if (first.was === 0) return [`This brings ${which} into the request: ${tokens}.`];
  if (first.now === 0) return [`This also takes ${which} out of the request: ${tokens}.`];
  return [
    first.now > first.was
      ? `The listing then has more room for ${which}, which takes ${tokens} more.`
      : `The listing then has less room for ${which}, which takes ${tokens} less.`,
  ];
}

export function itemCauses(changes: readonly Change[], before: Side, after: Side): string[] {
  const wayOf = ({ item, was, now }: Moved): string => [item.kind, was === 0, now === 0, now > was].join();
  return [...groupedBy(movedIn(changes, before, after), wayOf).values()].flatMap(sentenceOn);
}
