export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isString = (value: unknown): value is string => typeof value === 'string';

/** Undefined where it is not JSON. The parser's own error would quote the text, which may be secret. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Follows own keys only, so that `__proto__` and `constructor` are ordinary names. */
export function valueAt(root: unknown, ...path: readonly string[]): unknown {
  let value = root;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** The keys that a reference within the same schema leads through. */
export function pointerOf(reference: unknown): string[] | undefined {
  if (!isString(reference) || !/^#(?:\/|$)/.test(reference)) return undefined;
  try {
    const keys = decodeURIComponent(reference).split('/').slice(1);
    return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  } catch {
    return undefined;
  }
}

export const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

export const keysAt = (root: unknown, ...path: readonly string[]): string[] =>
  entriesOf(valueAt(root, ...path)).map(([key]) => key);

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const stringsOf = (value: unknown): string[] => itemsOf(value).filter(isString);

export function stringMapOf(value: unknown): Record<string, string> {
  return Object.fromEntries(entriesOf(value).filter((entry): entry is [string, string] => isString(entry[1])));
}

/** Pricing, masking and JSON.stringify all recurse. */
export const MAX_DEPTH = 200;

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Counts objects and arrays, `value` itself being the first. It stops at the limit, so its own stack is safe. */
export function isTooDeep(value: unknown, levelsLeft: number = MAX_DEPTH): boolean {
  if (!isContainer(value)) return false;
  if (levelsLeft === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => isTooDeep(item, levelsLeft - 1));
}

/** As it stands inside a string of JSON. */
export const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
