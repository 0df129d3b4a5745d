// What a client takes as a key's value. Each client lists its own keys with these.
import { isObject, isString, valueAt } from '../../../base/json.ts';

export type Check = readonly [expected: string, passes: (value: unknown) => boolean];

/** Each check with its keys, which have spaces between them. A dot leads into an object, and `*` is any key. */
export type KeyChecks = readonly (readonly [Check, string])[];

export const TEXT: Check = ['text', isString];
export const FLAG: Check = ['true or false', (value) => typeof value === 'boolean'];
export const OBJECT: Check = ['an object', isObject];
export const TABLE: Check = ['a table', isObject];
export const LIST: Check = ['a list', Array.isArray];
export const NUMBER: Check = ['a number', (value) => typeof value === 'number'];
export const WHOLE: Check = ['a whole number from 0', (value) => Number.isInteger(value) && Number(value) >= 0];
export const POSITIVE: Check = ['a whole number above 0', (value) => Number.isInteger(value) && Number(value) > 0];

export const listOf = (expected: string, passes: Check[1]): Check => [
  `a list of ${expected}`,
  (value) => Array.isArray(value) && value.every((item) => passes(item)),
];

export const TEXTS = listOf('strings', isString);

export const oneOf = (...values: string[]): Check => [
  values.length === 1 ? `"${values[0]}"` : `one of ${values.join(', ')}`,
  (value) => isString(value) && values.includes(value),
];

export const either = (first: Check, second: Check): Check => [
  `${first[0]}, or ${second[0]}`,
  (value) => first[1](value) || second[1](value),
];

export interface WrongKey {
  path: string[];
  /** Names the key, and what it has to be. */
  flaw: string;
}

function wrongPath(value: unknown, [key, ...rest]: string[], passes: Check[1]): string[] | undefined {
  if (key === undefined) return value === undefined || passes(value) ? undefined : [];
  if (!isObject(value)) return undefined;
  for (const name of key === '*' ? Object.keys(value) : [key]) {
    const below = wrongPath(valueAt(value, name), rest, passes);
    if (below) return [name, ...below];
  }
  return undefined;
}

/** The first key that is there, with a value that its check turns down. */
export function wrongKey(root: unknown, checks: KeyChecks): WrongKey | undefined {
  for (const [[expected, passes], keys] of checks) {
    for (const key of keys.split(/\s+/)) {
      const path = wrongPath(root, key.split('.'), passes);
      if (path) return { path, flaw: `"${path.join('.')}" has to be ${expected}` };
    }
  }
  return undefined;
}

export const keyFlaw = (root: unknown, checks: KeyChecks): string | undefined => wrongKey(root, checks)?.flaw;
