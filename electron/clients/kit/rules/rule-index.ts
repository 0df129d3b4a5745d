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
    const lists: (typeof placed)[] = [];
    for (const key of keys) {
      const list = byKey.get(key);
      if (list && !lists.includes(list)) lists.push(list);
    }
    const [first = [], ...others] = lists;
    // Each list is in order already.
    const found = others.length === 0 ? first : first.concat(...others).sort((a, b) => a.at - b.at);
    return found.map(({ rule }) => rule);
  };
}

/** Tare itself writes a single `?` into as many rules as there are tools, and a `*` into one for each server. */
const globKey = (pattern: string): string =>
  /\*|\?.*\?/s.test(pattern) ? `${pattern.replace(/[*?].*/s, '')}*` : pattern;

/** Finds the rules whose pattern matches a name, with `*` and `?` as wildcards. */
export function globIndex<Item>(rules: readonly Item[], patternOf: (rule: Item) => string): (name: string) => Item[] {
  const keyOf = (rule: Item): string => globKey(patternOf(rule));
  const [find, keys] = [ruleIndex(rules, keyOf), rules.map(keyOf)];
  const placesOf = (wildcard: string): number[] =>
    [...new Set(keys.map((key) => key.indexOf(wildcard)))].filter((at) => at !== -1);
  const [stars, marks] = [placesOf('*'), placesOf('?')];
  return memoized((name: string) =>
    find(
      name,
      ...stars.map((at) => `${name.slice(0, at)}*`),
      ...marks.map((at) => `${name.slice(0, at)}?${name.slice(at + 1)}`),
    ).filter((rule) => {
      const pattern = patternOf(rule);
      return pattern === name || pattern === '*' || matchesGlob(pattern, name, true);
    }),
  );
}
