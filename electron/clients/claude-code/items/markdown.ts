// What Claude Code makes of an instruction file's Markdown. Each pattern takes one pass, where a parser can stall on a large file.

/** A fenced block, or a comment that starts a line, with the rest of the line on which it ends. */
const BLOCK = /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|^ {0,3}<!--[\s\S]*?(?:-->|$(?![\s\S])).*[\r\n]*/gm;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** A span of code, or an indented line after an empty one that is no item of a list. */
const CODE = /`[^`\n]*`|\n\r?\n(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+\.) ).*/g;
const IMPORT = /(?:^|[\s*])@((?:[\w.~/-])(?:[^\s\\*]|\\ )*)/g;
const CLOSING = '.,;:!?)';

const uncommented = (text: string): string => text.replace(COMMENT, (found) => (found.endsWith('-->') ? '' : found));

/** Comments within a line or a fence stay. */
export function withoutComments(text: string): string {
  if (!text.includes('<!--')) return text;
  return text.replace(BLOCK, (block, fence) => {
    const rest = fence ? block : uncommented(block);
    return rest.trim() ? rest : '';
  });
}

function pathIn(written: string): string {
  const [path = ''] = written.replaceAll('\\ ', ' ').split('#', 1);
  let end = path.length;
  while (end > 0 && CLOSING.includes(path.charAt(end - 1))) end -= 1;
  return path.slice(0, end);
}

/** The paths after an @, as written, each once. */
export function importsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  const prose = uncommented(text.replace(BLOCK, (block, fence) => (fence ? '' : block)).replace(CODE, ' '));
  return [...new Set([...prose.matchAll(IMPORT)].map(([, written = '']) => pathIn(written)))].filter(Boolean);
}
