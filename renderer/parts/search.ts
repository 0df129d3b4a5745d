import { once } from '../../shared/base/once.ts';

/** Finds the things in whose text every word of a query appears. */
export function searchBy<Thing>(
  textOf: (thing: Thing) => string,
): (things: readonly Thing[], query: string) => readonly Thing[] {
  const textsOf = once((things: readonly Thing[]) => things.map((thing) => textOf(thing).toLowerCase()));
  return (things, query) => {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return things;
    const texts = textsOf(things);
    return things.filter((_, at) => words.every((word) => texts[at]?.includes(word)));
  };
}
