import { getNodeValue, type ParseError, parseTree, printParseErrorCode, stripComments, visit } from 'jsonc-parser';

export interface Flaw {
  cause: string;
  line?: number;
  column?: number;
}

export interface Parsed {
  /** Undefined where there is none, or the text does not parse. */
  value: unknown;
  /** Why it is not even JSON with comments. */
  error: Flaw | null;
  /** The first thing that strict JSON does not allow. */
  relaxed: Flaw | null;
}

const CAUSES: Record<string, string> = {
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  EndOfFileExpected: 'there is text after the end',
  InvalidCharacter: 'a string holds a control character',
  InvalidEscapeCharacter: 'a backslash in a string has to be doubled',
  InvalidSymbol: 'this is not JSON',
  PropertyNameExpected: 'a key in double quotes is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a string is not closed',
  ValueExpected: 'a value is missing',
};

export function placeOf(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', end + 1)) {
    line += 1;
    lineStart = end + 1;
  }
  return { line, column: offset - lineStart + 1 };
}

function firstRelaxation(text: string): Flaw | null {
  let flaw: Flaw | null = null;
  let lastComma = 0;
  visit(text, {
    onComment(offset) {
      flaw ??= { cause: 'a comment', ...placeOf(text, offset) };
    },
    onSeparator(_character, offset) {
      lastComma = offset;
    },
    onError() {
      flaw ??= { cause: 'a trailing comma', ...placeOf(text, lastComma) };
    },
  });
  return flaw;
}

/** Holds nothing but white space and comments. */
export const isBlank = (text: string): boolean => !/^\s*[[{]/.test(text) && stripComments(text).trim() === '';

export function parseJsonc(text: string): Parsed {
  try {
    return { value: JSON.parse(text), error: null, relaxed: null };
  } catch {
    // Only now is the slower parser worth its time: it allows comments, and knows where the error is.
  }
  if (isBlank(text)) return { value: undefined, error: null, relaxed: text.trim() ? firstRelaxation(text) : null };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const code = printParseErrorCode(first.error);
    return { value: undefined, error: { cause: CAUSES[code] ?? code, ...placeOf(text, first.offset) }, relaxed: null };
  }
  return { value: tree && getNodeValue(tree), error: null, relaxed: firstRelaxation(text) };
}
