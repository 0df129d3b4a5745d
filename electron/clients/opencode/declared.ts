import type { Source } from '../../../shared/inventory/inventory.ts';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';

/** One file's entry for a server. */
export interface Declared extends Source {
  name: string;
  path: string[];
  entry: JsonObject;
  /** It says how to start the server, and not only whether. */
  whole: boolean;
}

/** The native shape has its entries under `mcp.servers`. */
export const isNativePath = (path: readonly string[]): boolean => path.length === 3;

export function mergedEntry(declared: Declared[]): JsonObject {
  return declared.reduce<JsonObject>((merged, { entry }) => {
    const deep = Object.entries(entry).map(([key, value]) => {
      const earlier = valueAt(merged, key);
      return [key, isObject(earlier) && isObject(value) ? { ...earlier, ...value } : value];
    });
    return Object.fromEntries([...Object.entries(merged), ...deep]);
  }, {});
}
