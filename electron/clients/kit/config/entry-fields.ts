import type { Pair, ServerSpec } from '../../../../shared/base/server-spec.ts';
import { isObject, isString, type JsonObject, stringMapOf, stringsOf } from '../../../base/json.ts';

export const pairsOf = (map: unknown): Pair[] => Object.entries(stringMapOf(map));

/** An empty map is left out of an entry. */
export const mapOf = (pairs: readonly Pair[]): Record<string, string> | undefined =>
  pairs.length === 0 ? undefined : Object.fromEntries(pairs);

/** Absent, or an object of strings, as `env` and `headers` have to be. */
export const isTextMap = (value: unknown = {}): boolean => isObject(value) && Object.values(value).every(isString);

/** For an entry with the keys that most clients have. Each client has its own way to tell which kind it is. */
export function plainSpec(entry: unknown, transport: ServerSpec['transport']): ServerSpec {
  const { command, args, env, url, headers } = isObject(entry) ? entry : {};
  return transport === 'stdio'
    ? { transport, command: String(command), args: stringsOf(args), env: pairsOf(env) }
    : { transport, url: String(url), headers: pairsOf(headers) };
}

/** The same keys for a spec. Those of the other kind are undefined. */
export function plainFields(spec: ServerSpec): JsonObject {
  const none = { command: undefined, args: undefined, env: undefined, url: undefined, headers: undefined };
  return spec.transport === 'stdio'
    ? { ...none, command: spec.command, args: spec.args, env: mapOf(spec.env) }
    : { ...none, url: spec.url, headers: mapOf(spec.headers) };
}

/** Undefined where the browser may return to any port. */
export const callbackPortOf = (redirectUri = ''): number | undefined =>
  Number(/:(\d+)\//.exec(redirectUri)?.[1]) || undefined;
