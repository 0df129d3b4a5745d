import type { JsonObject } from '../../json.ts';
import { isString } from '../../json.ts';
import { keyFlaw, NUMBER } from '../checks.ts';

export const urlOf = (entry: JsonObject): string | undefined =>
  [entry.httpUrl, entry.url].filter(isString).find(Boolean);

/** Why Gemini CLI would start nothing for this entry, if so. */
export function entryFlaw(entry: JsonObject): string | undefined {
  const flaw = keyFlaw(entry, [[NUMBER, 'timeout']]);
  if (flaw || urlOf(entry)) return flaw;
  if (!isString(entry.command) || entry.command === '') return 'it has no "command" or "url"';
  return entry.args === undefined || Array.isArray(entry.args) ? undefined : '"args" has to be a list of strings';
}
