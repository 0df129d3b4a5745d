// The size of a tool's result, in bytes of text.
import { isString } from '../../../base/json.ts';

export const BYTES_A_TOKEN = 4;

/** A model takes a picture by its pixels, whatever its bytes. This is a screenshot's worth. */
const PICTURE = 1000 * BYTES_A_TOKEN;
const QUOTE = 34;
const SAMPLE = 120;

/** A key `data`, or a data URL. Inside a string, quotes are escaped, so no text of the result looks like either. */
const PICTURE_STARTS = [Buffer.from('data":"'), Buffer.from(':"data:')];
const BASE_64 = /^(?:[\w/+.-]+;base64,)?[A-Za-z0-9+/]{64}/;

/** Of a piece of JSON, without parsing it. */
export function sizeOfJson(json: Buffer): number {
  let size = json.length;
  for (const opening of PICTURE_STARTS) {
    for (let at = json.indexOf(opening); at !== -1; at = json.indexOf(opening, at)) {
      at += opening.length;
      const end = BASE_64.test(json.toString('latin1', at, at + SAMPLE)) ? json.indexOf(QUOTE, at) : -1;
      if (end !== -1) size += PICTURE - (end - at);
    }
  }
  return size;
}

export function sizeOfValue(value: unknown): number {
  if (value === undefined || value === null) return 0;
  return isString(value) ? Buffer.byteLength(value) : sizeOfJson(Buffer.from(JSON.stringify(value)));
}

/** The string that follows a key, without parsing the line. It is for ids, which hold no escape. */
export function idAfter(line: Buffer, key: Buffer): string | undefined {
  const at = line.indexOf(key);
  return at === -1 ? undefined : line.toString('latin1', at + key.length, line.indexOf(QUOTE, at + key.length));
}
