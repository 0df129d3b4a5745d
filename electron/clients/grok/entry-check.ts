import { isObject, isString, type JsonObject } from '../../base/json.ts';
import { WHOLE } from '../kit/config/checks.ts';
import { isTextMap } from '../kit/config/entry-fields.ts';

function commandFlaw({ command, args = [], env, cwd }: JsonObject): string | undefined {
  if (!isString(command)) return 'it has neither a "command" nor a "url"';
  if (!Array.isArray(args) || !args.every(isString)) return '"args" has to be a list of strings';
  if (!isString(cwd ?? '')) return '"cwd" has to be text';
  return isTextMap(env ?? {}) ? undefined : 'each value in "env" has to be a string';
}

/** A sound command wins over a URL, whatever `type` says. */
export const isRemote = (entry: unknown): boolean => isObject(entry) && isString(entry.url) && !!commandFlaw(entry);

/** Why Grok would skip this entry, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not a table';
  if (typeof (entry.enabled ?? true) !== 'boolean') return '"enabled" has to be true or false';
  const timeout = ['startup_timeout_sec', 'tool_timeout_sec'].find((key) => !WHOLE[1](entry[key] ?? 0));
  if (timeout) return `"${timeout}" has to be ${WHOLE[0]}`;
  const table = ['oauth', 'tool_timeouts'].find((key) => !isObject(entry[key] ?? {}));
  if (table) return `"${table}" has to be a table`;
  if (!isRemote(entry)) return commandFlaw(entry);
  return isTextMap(entry.headers) ? undefined : 'each value in "headers" has to be a string';
}
