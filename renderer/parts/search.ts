import { once } from '../../shared/base/once.ts';

/** Case and accents aside, and with any mark between words as good as another. */
const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[-_.]+/g, '_');

/** Finds the things in whose text every word of a query appears. */
export function searchBy<Thing>(
  textOf: (thing: Thing) => string,
): (things: readonly Thing[], query: string) => readonly Thing[] {
  const textsOf = once((things: readonly Thing[]) => things.map((thing) => folded(textOf(thing))));
  return (things, query) => {
    const words = folded(query)
      .split(/[\s/]+/)
      .filter(Boolean);
    if (words.length === 0) return things;
    const texts = textsOf(things);
    return things.filter((_, at) => words.every((word) => texts[at]?.includes(word)));
  };
}
