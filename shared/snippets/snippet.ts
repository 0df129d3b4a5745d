// Reads what a server's README tells people to copy.
import { ADD_COMMAND, readBareCommands, readCommands } from './command.ts';
import { readJson } from './json.ts';
import { type PastedServer, SnippetError } from './result.ts';
import { readToml, TOML_TABLE } from './toml.ts';

const LONGEST = 100_000;
const FENCE = /^[ \t]*(?:```|~~~).*$/gm;
const COMMENT_OR_SPACE = /\s|\/\/.*|\/\*[\s\S]*?\*\//y;
const JSON_IN_PROSE = /^[ \t]*(?:\{\s*["/]|"[^"\n]*"\s*:)|(?<=:[ \t]+)\{\s*"/m;
const ENTRY_KEY = /"(?:command|url|serverUrl|httpUrl)"\s*:/;
/** A line at the margin that belongs to neither. */
const AFTER_JSON = /(?<=\},?[ \t]*\n\s*)^[\p{L}#*>$-]/mu;
const AFTER_TOML = /^(?![\w."'-]+[ \t]*=)\p{L}/mu;

export type Snippet = { servers: PastedServer[] } | { error: string };

function firstMark(text: string): string | undefined {
  let position = 0;
  for (COMMENT_OR_SPACE.lastIndex = 0; COMMENT_OR_SPACE.test(text); ) position = COMMENT_OR_SPACE.lastIndex;
  return text[position];
}

/** A failure's place is then counted from the start of the whole text. */
function readAt(offset: number, read: () => PastedServer[]): PastedServer[] {
  try {
    return read();
  } catch (error) {
    throw error instanceof SnippetError ? new SnippetError(offset + error.offset, error.message) : error;
  }
}

/** A backslash with spaces after it is a slip of copying. */
const joined = (block: string): string => block.replace(/\\([ \t]+)\n/g, '$1\\\n');

function jsonStart(block: string): number {
  const mark = firstMark(block);
  if (mark === '{' || (mark === '"' && /"\s*:/.test(block))) return 0;
  return ENTRY_KEY.test(block) ? block.search(JSON_IN_PROSE) : -1;
}

/** Prose, and commands of other kinds, hold no server. */
function readBlock(block: string): PastedServer[] {
  const [json, toml, command] = [jsonStart(block), block.search(TOML_TABLE), block.search(ADD_COMMAND)];
  const start = Math.min(...[json, toml, command].filter((offset) => offset >= 0));
  if (start === Number.POSITIVE_INFINITY) return [];
  if (start === command) return readCommands(joined(block));
  const length = block.slice(start).search(start === json ? AFTER_JSON : AFTER_TOML);
  const end = length > 0 ? start + length : block.length;
  const part = block.slice(start, end).trimEnd();
  return [
    ...readAt(start, () => (start === json ? readJson(part, firstMark(part) === '"') : readToml(part))),
    ...readAt(end, () => readBlock(block.slice(end))),
  ];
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
  const readAll = (read: (block: string) => PastedServer[]): PastedServer[] =>
    starts.flatMap((start, position) =>
      readAt(start, () => read(text.slice(start, fences[position]?.index).trimEnd())),
    );
  try {
    const configured = readAll(readBlock);
    // Beside an entry, such a line only shows how to try the server out.
    const servers = configured.length > 0 ? configured : readAll((block) => readBareCommands(joined(block)));
    if (servers.length > 0) return { servers };
  } catch (error) {
    if (error instanceof RangeError) return { error: 'That is nested too deeply to be a server.' };
    if (!(error instanceof SnippetError)) throw error;
    return { error: `${placeOf(text, error.offset)}: ${error.message}` };
  }
  return {
    error:
      'No server found. Paste JSON or TOML with a "command" or a "url", or a line such as "claude mcp add …" or "npx …".',
  };
}
