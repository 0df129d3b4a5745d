import { entriesOf, type JsonObject } from '../../../base/json.ts';

/** Only these keys of an object. A copy is built from such allow lists, so a key that is new stays out. */
export const pick = (value: unknown, keys: readonly string[]): JsonObject =>
  Object.fromEntries(entriesOf(value).filter(([key]) => keys.includes(key)));

export const mapValues = (value: unknown, change: (item: unknown, key: string) => unknown): JsonObject =>
  Object.fromEntries(entriesOf(value).map(([key, item]) => [key, change(item, key)]));
