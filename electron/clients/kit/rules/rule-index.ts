// A config may hold thousands of rules, and each tool is held against them several times.

import { groupedBy, memoized } from '../../../base/collections.ts';
import { stringsOf } from '../../../base/json.ts';
import { matchesGlob } from './names.ts';

const NO_NAMES: ReadonlySet<string> = new Set();
const knownLists = new WeakMap<unknown[], ReadonlySet<string>>();

/** The strings in a list that was read from a config, and so never changes. */
export function namesIn(list: unknown): ReadonlySet<string> {
  if (!Array.isArray(list)) return NO_NAMES;
  const names = knownLists.get(list) ?? new Set(stringsOf(list));
  knownLists.set(list, names);
  return names;
}

export type RuleIndex<Item> = (...keys: string[]) => Item[];

/** Finds the rules that have any of some keys, in the order in which they were given. */
export function ruleIndex<Item>(rules: readonly Item[], keyOf: (rule: Item) => string): RuleIndex<Item> {
  const placed = rules.map((rule, at) => ({ rule, at }));
  const byKey = groupedBy(placed, ({ rule }) => keyOf(rule));
  return (...keys) => {
    let found: typeof placed | undefined;
    for (const key of keys) {
      const more = byKey.get(key);
      // Nearly always one key has them all, and those are in order already.
      if (more) found = found ? [...new Set([...found, ...more])].sort((a, b) => a.at - b.at) : more;
    }
    return found?.map(({ rule }) => rule) ?? [];
  };
}

const headOf = (pattern: string): string => pattern.replace(/[*?].*/s, '');

/** Finds the rules whose pattern matches a name, with `*` and `?` as wildcards. */
export function globIndex<Item>(rules: readonly Item[], patternOf: (rule: Item) => string): (name: string) => Item[] {
  // Tare itself writes a single `?` into as many rules as there are tools, so those are looked up too.
  const keyOf = (pattern: string): string => (/\*|\?.*\?/s.test(pattern) ? '*' : pattern);
  const placed = rules.map((rule) => ({ rule, pattern: patternOf(rule), head: headOf(patternOf(rule)) }));
  const find = ruleIndex(placed, ({ pattern }) => keyOf(pattern));
  const places = [...new Set(placed.map(({ pattern }) => keyOf(pattern).indexOf('?')))].filter((at) => at !== -1);
  return memoized((name: string) =>
    find(name, '*', ...places.map((at) => `${name.slice(0, at)}?${name.slice(at + 1)}`))
      .filter(
        ({ pattern, head }) =>
          pattern === name || pattern === '*' || (name.startsWith(head) && matchesGlob(pattern, name, true)),
      )
      .map(({ rule }) => rule),
  );
}
