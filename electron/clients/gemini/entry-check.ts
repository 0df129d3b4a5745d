import { isString, type JsonObject } from '../../base/json.ts';
import { either, type KeyChecks, keyFlaw, LIST, NUMBER, TEXT } from '../kit/config/checks.ts';

const ANY: KeyChecks = [
  [NUMBER, 'timeout'],
  [LIST, 'includeTools'],
  [either(LIST, TEXT), 'excludeTools'],
];
const STDIO: KeyChecks = [
  [['a list of strings', Array.isArray], 'args'],
  [TEXT, 'cwd env.*'],
];

export const urlOf = (entry: JsonObject): string | undefined =>
  [entry.httpUrl, entry.url].filter(isString).find(Boolean);

/** Why Gemini CLI would start nothing for this entry, if so. */
export function entryFlaw(entry: JsonObject): string | undefined {
  const flaw = keyFlaw(entry, ANY);
  if (flaw || urlOf(entry)) return flaw;
  if (!isString(entry.command) || entry.command === '') return 'it has no "command" or "url"';
  return keyFlaw(entry, STDIO);
}
