// Bash alone hands over the line as it is typed, and puts a completion in without quoting it.

const WORD = /(?:[^\s'"\\]|\\.?|'[^']*'?|"(?:[^"\\]|\\.?)*"?)+/gs;
const QUOTED = /\\(.?)|'([^']*)('?)|"((?:[^"\\]|\\.?)*)("?)/gs;

const unquoted = (word: string): string =>
  word.replace(
    QUOTED,
    (_, escaped?: string, single?: string, _end?: string, double = '') =>
      escaped ?? single ?? double.replace(/\\([$`"\\])/g, '$1'),
  );

export interface BashLine {
  /** The last is the one being typed, and may be empty. */
  words: string[];
  /** What bash has to put in for a whole word, or null where that would not be safe. */
  insertionOf(word: string): string | null;
}

/** `replaced` is the end of the line that bash will replace: the last word, from its last `=`, `:` or open quote. */
export function readBashLine(line: string, replaced: string): BashLine {
  const found = [...line.matchAll(WORD)];
  const last = found.at(-1);
  const isBetweenWords = !last || last.index + last[0].length < line.length;
  const words = [...found.map(([word]) => unquoted(word)), ...(isBetweenWords ? [''] : [])];
  const isInQuotes = [...line.matchAll(QUOTED)].some(([, , , single, , double]) => single === '' || double === '');
  const kept = (words.at(-1) ?? '').length - (isInQuotes ? replaced : unquoted(replaced)).length;
  return {
    words,
    insertionOf(word): string | null {
      const rest = word.slice(Math.max(0, kept));
      if (isInQuotes) return /['"$`\\!]/.test(rest) ? null : rest;
      return rest.replace(/[^\w.,:=/+%\u0080-\uffff-]/g, '\\$&');
    },
  };
}
