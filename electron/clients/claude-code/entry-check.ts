import { isObject, isString } from '../../json.ts';
import { isTextMap } from '../entry-fields.ts';

/** Why Claude Code would skip this entry, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not an object';
  const { type = 'stdio', command, args = [], url, alwaysLoad = false } = entry;
  if (typeof alwaysLoad !== 'boolean') return '"alwaysLoad" has to be true or false';
  if (type === 'stdio') {
    if (!isString(command) || command === '')
      return url ? 'a "url" needs "type": "http" or "sse"' : 'it has no "command"';
    if (!Array.isArray(args) || !args.every(isString)) return '"args" has to be a list of strings';
    return isTextMap(entry.env) ? undefined : 'each value in "env" has to be a string';
  }
  if (!['http', 'streamable-http', 'sse', 'ws'].includes(String(type))) return `its type "${String(type)}" is unknown`;
  if (!isString(url)) return 'it has no "url"';
  return isTextMap(entry.headers) ? undefined : 'each value in "headers" has to be a string';
}
