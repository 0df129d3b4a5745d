import type { Hints } from '../../../shared/base/rows.ts';
import { isObject, isString, type JsonObject, valueAt } from '../../base/json.ts';
import type { Listing, RawTool } from './listing.ts';

const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

export const hintsOf = (tool: RawTool): Hints => (isObject(tool.annotations) ? tool.annotations : {});

export const descriptionOf = (tool: RawTool): string => (isString(tool.description) ? tool.description : '');

export const declaresResources = (listing: Listing): boolean => isObject(listing.capabilities.resources);

/** Why a tool that is only for its server's own interface is dropped, by the clients that know of those. */
export function hiddenFlaw(tool: RawTool): string | undefined {
  const visibility = valueAt(tool._meta, 'ui', 'visibility');
  return Array.isArray(visibility) && !visibility.includes('model') ? 'its server hides it from the model' : undefined;
}

/** Clients parse a tool with the MCP SDK, which moves these keys first. The order changes the count. */
export function inSdkOrder(schema: unknown): JsonObject {
  const { type, properties, required, ...rest } = isObject(schema) ? schema : {};
  return {
    ...(type ? { type } : {}),
    ...(properties ? { properties } : {}),
    ...(required ? { required } : {}),
    ...rest,
  };
}

/** Why the MCP SDK would not accept this tool, if so. Some clients first remove keys that are null. */
export function protocolFlaw(tool: RawTool, options: { nullIsAbsent: boolean }): string | undefined {
  const absent = (value: unknown): boolean => value === undefined || (options.nullIsAbsent && value === null);
  const { inputSchema: schema, annotations } = tool;
  if (!isObject(schema) || schema.type !== 'object') return 'its input schema is not of type "object"';
  if (!absent(schema.properties) && !isObject(schema.properties)) return 'its "properties" is not an object';
  if (!absent(schema.required) && !(Array.isArray(schema.required) && schema.required.every(isString))) {
    return 'its "required" is not a list of names';
  }
  if (!absent(tool.description) && !isString(tool.description)) return 'its description is not text';
  const validHint = (hint: unknown): boolean => absent(hint) || typeof hint === 'boolean';
  if (!absent(annotations) && !(isObject(annotations) && HINTS.every((hint) => validHint(annotations[hint])))) {
    return 'its annotations are malformed';
  }
  return undefined;
}
