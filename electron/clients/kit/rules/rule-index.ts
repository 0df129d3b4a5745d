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
  const byKey = groupedBy(rules.entries(), ([, rule]) => keyOf(rule));
  if (rules.length === 0) return () => [];
  return (...keys) => {
    const found: [number, Item][] = [];
    for (const key of new Set(keys)) for (const entry of byKey.get(key) ?? []) found.push(entry);
    // Nearly always there is one or none, and sorting is slow to start.
    if (found.length > 1) found.sort(([a], [b]) => a - b);
    return found.map(([, rule]) => rule);
  };
}

/** Finds the rules whose pattern matches a name, with `*` and `?` as wildcards. */
export function globIndex<Item>(rules: readonly Item[], patternOf: (rule: Item) => string): (name: string) => Item[] {
  // Tare itself writes a single `?` into as many rules as there are tools, so those are looked up too.
  const keyOf = (rule: Item): string => (/\*|\?.*\?/s.test(patternOf(rule)) ? '*' : patternOf(rule));
  const find = ruleIndex(rules, keyOf);
  const places = [...new Set(rules.map((rule) => keyOf(rule).indexOf('?')))].filter((at) => at !== -1);
  return memoized((name: string) =>
    find(name, '*', ...places.map((at) => `${name.slice(0, at)}?${name.slice(at + 1)}`)).filter((rule) => {
      const pattern = patternOf(rule);
      return pattern === name || pattern === '*' || matchesGlob(pattern, name, true);
    }),
  );
}
