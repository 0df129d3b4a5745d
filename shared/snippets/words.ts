import { split } from 'shlex';

/** A quoted string or an escaped character: a stretch in which nothing else has its usual meaning. */
export const QUOTED = /\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"|\\./s;

const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Splits as a shell does, but keeps the backslashes of a Windows path. Null where a quote is left open. */
export function splitWords(line: string): string[] | null {
  const kept = line.replace(new RegExp(QUOTED, 'gs'), (part) =>
    /^\\[\p{L}\p{N}_.@]/u.test(part) ? `\\${part}` : part,
  );
  try {
    return split(kept);
  } catch {
    return null;
  }
}

/** The library's own quoting would also wrap variables and masks, and would leave direction marks to act. */
function quote(word: string): string {
  if (word.search(UNSEEN) >= 0) {
    const spell = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return `$'${word.replace(/['\\]/g, '\\$&').replace(UNSEEN, spell)}'`;
  }
  return /^[^\s'"\\]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export const joinWords = (words: readonly string[]): string => words.map(quote).join(' ');
