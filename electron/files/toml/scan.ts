// Finds where the parts of a TOML text end. The text has been parsed already, so it is known to be valid.
import { parse } from 'smol-toml';

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/.source;
const STRING = `${/"""(?:[^"\\]|\\[\s\S]|"(?!""))*"{3,5}|'''(?:[^']|'(?!''))*'{3,5}/.source}|${QUOTED}`;
const KEY_PART = `[\\w-]+|${QUOTED}`;

const SCALAR = new RegExp(`${STRING}|[^,\\]}#\\r\\n]*[^,\\]}#\\s]`, 'y');
const BRACKETS = new RegExp(`${STRING}|#[^\\n]*|[[\\]{}]`, 'g');
const KEY_PARTS = new RegExp(KEY_PART, 'g');
const KEY = `(?:${KEY_PART})(?:[ \\t]*\\.[ \\t]*(?:${KEY_PART}))*`;

/** A key, with its equals sign and the space around both. */
export const HEAD = new RegExp(`[ \\t]*${KEY}[ \\t]*=[ \\t]*`, 'y');
export const HEADER = new RegExp(`[ \\t]*\\[\\[?[ \\t]*${KEY}[ \\t]*\\]\\]?`, 'y');
export const REST_OF_LINE = /[^\n]*\n?/y;

/** What a sticky pattern matches at `at`. Empty if nothing. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

export const keysIn = (head: string): string[] =>
  (head.match(KEY_PARTS) ?? []).map((part) => (/^["']/.test(part) ? String(parse(`key = ${part}`).key) : part));

export function valueTextAt(text: string, at: number): string {
  if (text[at] !== '[' && text[at] !== '{') return matchAt(SCALAR, text, at);
  BRACKETS.lastIndex = at;
  let depth = 0;
  for (let token = BRACKETS.exec(text)?.[0]; token !== undefined; token = BRACKETS.exec(text)?.[0]) {
    if (token === '[' || token === '{') depth += 1;
    else if ((token === ']' || token === '}') && --depth === 0) break;
  }
  return text.slice(at, BRACKETS.lastIndex);
}

export const commentsIn = (text: string): string[] =>
  (text.match(BRACKETS) ?? []).filter((token) => token.startsWith('#')).map((comment) => comment.trimEnd());

export const lineEndOf = (text: string): string | undefined => /\r?\n/.exec(text)?.[0];

export const indentOf = (line: string): string => matchAt(/[ \t]*/y, line, 0);
