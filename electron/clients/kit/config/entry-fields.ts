import type { Pair } from '../../../../shared/base/server-spec.ts';
import { isObject, isString, stringMapOf } from '../../../base/json.ts';
import type { StdioLaunch } from '../../../mcp/protocol/listing.ts';

export const pairsOf = (map: unknown): Pair[] => Object.entries(stringMapOf(map));

/** An empty map is left out of an entry. */
export const mapOf = (pairs: readonly Pair[], spell: (text: string) => string): Record<string, string> | undefined =>
  pairs.length === 0 ? undefined : Object.fromEntries(pairs.map(([name, value]) => [name, spell(value)]));

/** Absent, or an object of strings, as `env` and `headers` have to be. */
export const isTextMap = (value: unknown = {}): boolean => isObject(value) && Object.values(value).every(isString);

/** The demo's servers by name, as most clients spell an entry. */
export const plainEntries = (servers: readonly [string, StdioLaunch][]): Record<string, object> =>
  Object.fromEntries(servers.map(([name, { command, args, env }]) => [name, { command, args, env }]));

/** Undefined where the browser may return to any port. */
export const callbackPortOf = (redirectUri = ''): number | undefined =>
  Number(/:(\d+)\//.exec(redirectUri)?.[1]) || undefined;
