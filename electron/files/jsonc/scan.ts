// Finds the extent of values in text that has already parsed. It builds nothing for what it passes
// over, which is what keeps an edit to a file of tens of megabytes quick.

const [QUOTE, BACKSLASH, SLASH, STAR, COMMA, COLON] = [34, 92, 47, 42, 44, 58];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [123, 125, 91, 93];

const opens = (code: number): boolean => code === OPEN_BRACE || code === OPEN_BRACKET;
const closes = (code: number): boolean => code === CLOSE_BRACE || code === CLOSE_BRACKET;

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - backslashes - 1) === BACKSLASH) backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

export function endOfComment(text: string, start: number): number {
  if (text.charCodeAt(start + 1) === STAR) {
    const end = text.indexOf('*/', start + 2);
    return end === -1 ? text.length : end + 2;
  }
  let at = start;
  while (at < text.length && text[at] !== '\n' && text[at] !== '\r') at += 1;
  return at;
}

/** Passes over white space, comments, commas and colons. */
export function endOfGap(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === SLASH) at = endOfComment(text, at);
    else if (code <= 32 || code === COMMA || code === COLON) at += 1;
    else break;
  }
  return at;
}

/** Where the value at `start` ends, and how deep it nests. */
export function scanValue(text: string, start: number): { end: number; depth: number } {
  const first = text.charCodeAt(start);
  if (first === QUOTE) return { end: endOfString(text, start), depth: 0 };
  let at = start + 1;
  if (!opens(first)) {
    while (/[\w.+-]/.test(text[at] ?? '')) at += 1;
    return { end: at, depth: 0 };
  }
  let depth = 1;
  for (let open = 1; open > 0 && at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === SLASH) at = endOfComment(text, at);
    else {
      if (opens(code)) {
        open += 1;
        if (open > depth) depth = open;
      } else if (closes(code)) open -= 1;
      at += 1;
    }
  }
  return { end: at, depth };
}

/** The comma in a gap between members, or -1. One inside a comment does not count. */
export function commaIn(gap: string): number {
  for (let at = 0; at < gap.length; at = gap[at] === '/' ? endOfComment(gap, at) : at + 1) {
    if (gap[at] === ',') return at;
  }
  return -1;
}

export function endsInLineComment(gap: string): boolean {
  for (let at = gap.indexOf('/'); at !== -1; at = gap.indexOf('/', at)) {
    const isLine = gap[at + 1] === '/';
    at = endOfComment(gap, at);
    if (at === gap.length) return isLine;
  }
  return false;
}
