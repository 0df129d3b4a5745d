// Reads and changes JSON as text, since a number of many digits does not survive being parsed and written again.

import { isObject, isString, parsed } from '../../base/json.ts';
import { endOfGap, scanValue } from '../../files/jsonc/scan.ts';

export interface Span {
  start: number;
  end: number;
}

/** The keys and values of an object in turn, or the items of an array. */
export function partsOf(text: string): Span[] {
  const parts: Span[] = [];
  let start = endOfGap(text, endOfGap(text, 0) + 1);
  while (start < text.length && text[start] !== '}' && text[start] !== ']') {
    const { end } = scanValue(text, start);
    parts.push({ start, end });
    start = endOfGap(text, end);
  }
  return parts;
}

export const itemTexts = (array: string): string[] => partsOf(array).map(({ start, end }) => array.slice(start, end));

/** Each value's text by its key. Of duplicate keys the last counts, as it does when parsed. */
export function memberTexts(object: string): Map<string, string> {
  const parts = itemTexts(object);
  const members = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) {
    const key = parts[at] ?? '';
    members.set(key.includes('\\') ? JSON.parse(key) : key.slice(1, -1), parts[at + 1] ?? '');
  }
  return members;
}

export function objectText(members: Iterable<readonly [string, string]>): string {
  let text = '';
  for (const [key, value] of members) text += `${text && ','}${JSON.stringify(key)}:${value}`;
  return `{${text}}`;
}

/** The object with this text at this path, and every other value as it was written. */
export function withTextAt(object: string, [key, ...rest]: readonly string[], value: string): string {
  if (key === undefined) return value;
  const members = memberTexts(object.trimStart().startsWith('{') ? object : '{}');
  return objectText(members.set(key, withTextAt(members.get(key) ?? '{}', rest, value)));
}

/** The text of `part`, which was taken out of `whole`: as one of its values, from a string in it, or as some of its members. */
export function textOfPart(part: unknown, whole: unknown, wholeText: string): string {
  if (part === whole) return wholeText;
  if (!isObject(part) || !isObject(whole)) return JSON.stringify(part);
  const members = memberTexts(wholeText);
  for (const [key, text] of members) if (whole[key] === part) return text;
  const written = JSON.stringify(part);
  const quoted = Object.values(whole)
    .filter(isString)
    .find((text) => JSON.stringify(parsed(text)) === written);
  if (quoted !== undefined) return quoted.replace(/[\r\n]/g, ' ');
  return objectText(
    Object.entries(part).map(([key, value]) => [
      key,
      (whole[key] === value ? members.get(key) : undefined) ?? JSON.stringify(value),
    ]),
  );
}
