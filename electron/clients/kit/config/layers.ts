import type { Rule, Source } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, valueAt } from '../../../base/json.ts';

/** One of a client's config files, and what it holds. */
export interface Layer extends Source {
  value: unknown;
}

/** The last of these layers that sets the key. */
export const decidingLayer = (layers: readonly Layer[], ...path: readonly string[]): Layer | undefined =>
  layers.findLast(({ value }) => valueAt(value, ...path) !== undefined);

/** The key's value in the last layer that sets it. */
export const setting = (layers: readonly Layer[], ...path: readonly string[]): unknown =>
  valueAt(decidingLayer(layers, ...path)?.value, ...path);

/** The names in one table, across all these layers, each once. */
export const keysAt = (layers: readonly Layer[], key: string): string[] => [
  ...new Set(layers.flatMap(({ value }) => entriesOf(valueAt(value, key)).map(([name]) => name))),
];

/** Tables merge key by key, and any other value replaces the weaker one. */
export function merged(weaker: unknown, stronger: unknown): unknown {
  if (!isObject(weaker) || !isObject(stronger)) return stronger ?? weaker;
  const keys = Object.keys({ ...weaker, ...stronger });
  return Object.fromEntries(keys.map((key) => [key, merged(valueAt(weaker, key), valueAt(stronger, key))]));
}

/** An object with just this value, under these keys. */
export const nested = (keys: readonly string[], value: unknown): unknown =>
  keys.reduceRight((inner, key) => ({ [key]: inner }), value);

// Sources and rules leave the engine, and a layer's value may hold secrets. These two keep only what may be shown.

export const sourceOf = ({ file, scope }: Source): Source => ({ file, scope });

export const ruleOf = ({ file, scope, text }: Rule): Rule => ({ file, scope, text });
