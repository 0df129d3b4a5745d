import { NO_RANK, type Ranks } from './ranks.ts';

/** A pair is queued as one number, its rank times this plus its place, so the lowest rank and then the leftmost is first. */
const PLACES = 2 ** 32;

/** A binary heap. Searching for the lowest instead would take hours on a word of some megabytes. */
class LowestFirst {
  private readonly items: number[] = [];

  add(item: number): void {
    const { items } = this;
    let at = items.length;
    while (at > 0 && item < (items[(at - 1) >> 1] ?? 0)) {
      items[at] = items[(at - 1) >> 1] ?? 0;
      at = (at - 1) >> 1;
    }
    items[at] = item;
  }

  take(): number | undefined {
    const { items } = this;
    const [lowest, last] = [items[0], items.pop()];
    if (last === undefined || items.length === 0) return lowest;
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if ((items[child + 1] ?? Infinity) < (items[child] ?? 0)) child += 1;
      if (last <= (items[child] ?? 0)) break;
      items[at] = items[child] ?? 0;
      at = child;
    }
    items[at] = last;
    return lowest;
  }
}

/** How many tokens a word has. It starts as single bytes, and neighbours are joined for as long as any make a token. */
export function tokensInWord(word: Uint8Array, ranks: Ranks): number {
  const { length } = word;
  if (ranks.of(word, 0, length) !== NO_RANK) return 1;
  // Each is by the place at which a part starts.
  const ends = new Int32Array(length).map((_, at) => at + 1);
  const before = new Int32Array(length).map((_, at) => at - 1);
  const rankWithNext = new Int32Array(length);
  const queue = new LowestFirst();
  const pairUp = (start: number): void => {
    const end = ends[ends[start] ?? length];
    const rank = end === undefined ? NO_RANK : ranks.of(word, start, end);
    rankWithNext[start] = rank;
    if (rank !== NO_RANK) queue.add(rank * PLACES + start);
  };
  for (let start = 0; start < length; start += 1) pairUp(start);

  let parts = length;
  for (let pair = queue.take(); pair !== undefined; pair = queue.take()) {
    const start = pair % PLACES;
    // One of the two has been joined to another since.
    if (rankWithNext[start] !== (pair - start) / PLACES) continue;
    const second = ends[start] ?? length;
    const end = ends[second] ?? length;
    ends[start] = end;
    if (end < length) before[end] = start;
    rankWithNext[second] = NO_RANK;
    parts -= 1;
    pairUp(start);
    if (start > 0) pairUp(before[start] ?? 0);
  }
  return parts;
}
