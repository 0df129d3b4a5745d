// Reading only. Editing is in toml-edit.ts, which most commands never load.
import { parse, TomlError } from 'smol-toml';
import { messageOf } from '../../base/errors.ts';
import { isTooDeep, type JsonObject } from '../../base/json.ts';
import { type OwnershipRecord, sameJson } from '../edits/edits.ts';
import { TOO_DEEP } from '../jsonc/outline.ts';
import type { Parsed } from '../jsonc/parse.ts';

/** Ownership records under these paths hold earlier texts of the file, and a digest of the one that Tare left. */
export const EARLIER = ['<earlier text>'];
export const LEFT = ['<text left>'];

export const isToml = (file: string): boolean => file.endsWith('.toml');

export const isOfText = ({ path }: OwnershipRecord): boolean => sameJson(path, EARLIER) || sameJson(path, LEFT);

/** As JSON has it: dates and very large integers become text. */
export function plainValueOf(text: string): JsonObject {
  const value = parse(text, { integersAsBigInt: 'asNeeded' });
  if (isTooDeep(value)) throw new Error(TOO_DEEP);
  return JSON.parse(JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? String(item) : item)));
}

export function parseToml(text: string): Parsed {
  try {
    return { value: plainValueOf(text), error: null, relaxed: null };
  } catch (error) {
    const cause = messageOf(error).split('\n', 1)[0]?.replace('Invalid TOML document: ', '') ?? '';
    // The parser has a limit of its own, further out.
    if (cause.includes('excessively nested')) return { value: undefined, error: { cause: TOO_DEEP }, relaxed: null };
    const place = error instanceof TomlError ? { line: error.line, column: error.column } : {};
    return { value: undefined, error: { cause, ...place }, relaxed: null };
  }
}
