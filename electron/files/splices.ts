/** At `at` in the old text, `removed` gave way to `inserted`. */
export interface Splice {
  at: number;
  removed: string;
  inserted: string;
}

const BLOCK = 4096;

function commonLength(limit: number, sameAt: (offset: number, length: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK * 16, 64, 1]) {
    while (length + step <= limit && sameAt(length, step)) length += step;
  }
  return length;
}

/** The places where two texts differ, in order. They stay small when edits lie far apart in a huge file. */
export function splicesBetween(before: string, after: string, base = 0): Splice[] {
  if (before === after) return [];
  const shorter = Math.min(before.length, after.length);
  const head = commonLength(shorter, (at, size) => before.slice(at, at + size) === after.slice(at, at + size));
  const fromEnd = (text: string, at: number, size: number): string =>
    text.slice(text.length - at - size, text.length - at);
  const tail = commonLength(shorter - head, (at, size) => fromEnd(before, at, size) === fromEnd(after, at, size));
  const removed = before.slice(head, before.length - tail);
  const inserted = after.slice(head, after.length - tail);

  const middle = Math.floor(removed.length / 2);
  const large = Math.min(removed.length, inserted.length) > BLOCK * 4;
  const anchor = large ? inserted.indexOf(removed.slice(middle, middle + BLOCK)) : -1;
  if (anchor <= 0) return [{ at: base + head, removed, inserted }];
  return [
    ...splicesBetween(removed.slice(0, middle), inserted.slice(0, anchor), base + head),
    ...splicesBetween(removed.slice(middle), inserted.slice(anchor), base + head + middle),
  ];
}

/** The old text, from the new one. */
export function unsplice(after: string, splices: readonly Splice[]): string {
  let before = '';
  let taken = 0;
  for (const { at, removed, inserted } of splices) {
    const unchanged = at - before.length;
    before += after.slice(taken, taken + unchanged) + removed;
    taken += unchanged + inserted.length;
  }
  return before + after.slice(taken);
}
