// Reads what a server's README tells people to copy.
import { ADD_COMMAND, readCommands } from './command.ts';
import { readJson } from './json.ts';
import { type PastedServer, SnippetError } from './result.ts';

const LONGEST = 100_000;
const FENCE = /^[ \t]*(?:```|~~~).*$/gm;
const COMMENT_OR_SPACE = /\s|\/\/.*|\/\*[\s\S]*?\*\//y;

export type Snippet = { servers: PastedServer[] } | { error: string };

function firstMark(text: string): string | undefined {
  let position = 0;
  for (COMMENT_OR_SPACE.lastIndex = 0; COMMENT_OR_SPACE.test(text); ) position = COMMENT_OR_SPACE.lastIndex;
  return text[position];
}

/** Prose, and commands of other kinds, hold no server. */
function readBlock(block: string): PastedServer[] {
  const mark = firstMark(block);
  if (mark === '{' || (mark === '"' && /"\s*:/.test(block))) return readJson(block, mark === '"');
  // A backslash with spaces after it is a slip of copying.
  return block.search(ADD_COMMAND) < 0 ? [] : readCommands(block.replace(/\\([ \t]+)\n/g, '$1\\\n'));
}

function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `Line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

export function parseSnippet(pasted: string): Snippet {
  if (pasted.length > LONGEST) return { error: 'That is over 100,000 characters. Paste only the part for the server.' };
  // Web pages indent with no-break spaces.
  const text = pasted.replace(/\r\n?/g, '\n').replace(/[\u00a0\ufeff]/g, ' ');
  const fences = [...text.matchAll(FENCE)];
  const starts = [0, ...fences.map((fence) => fence.index + fence[0].length)];
  const servers: PastedServer[] = [];
  for (const [position, start] of starts.entries()) {
    try {
      servers.push(...readBlock(text.slice(start, fences[position]?.index).trimEnd()));
    } catch (error) {
      if (error instanceof RangeError) return { error: 'That is nested too deeply to be a server.' };
      if (!(error instanceof SnippetError)) throw error;
      return { error: `${placeOf(text, start + error.offset)}: ${error.message}` };
    }
  }
  if (servers.length > 0) return { servers };
  return { error: 'No server found. Paste JSON with a "command" or a "url", or a line that starts "claude mcp add".' };
}
