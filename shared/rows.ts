export const ROWS = ['read', 'sensitive', 'change', 'overwrite', 'execute', 'external'] as const;
export type Row = (typeof ROWS)[number];

export const ROW_TITLES: Record<Row, string> = {
  read: 'Read',
  sensitive: 'Read sensitive data',
  change: 'Change',
  overwrite: 'Overwrite with no way back',
  execute: 'Execute',
  external: 'External services',
};

/** A server's claims about a tool. They arrange the page and never grant autonomy. */
export interface Hints {
  readOnlyHint?: unknown;
  destructiveHint?: unknown;
  openWorldHint?: unknown;
}

export interface Placement {
  row: Row;
  /** The row rests on the tool's name alone. */
  guessed: boolean;
}

const vocabulary = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const RUNS_CODE = vocabulary('exec eval evaluate bash powershell repl');
const RUNNING = vocabulary('run execute invoke spawn');
const RUNNABLE = vocabulary('code command commands cmd script shell terminal process python javascript js sql program');
const SECRETS = vocabulary(
  'secret secrets credential credentials password passwords env environment keychain vault apikey',
);
const VERBS: ReadonlyArray<readonly [Row, ReadonlySet<string>]> = [
  ['read', vocabulary('get list read search find fetch query describe show view lookup retrieve inspect count')],
  ['overwrite', vocabulary('delete remove drop destroy purge overwrite truncate reset clear forget')],
  [
    'change',
    vocabulary(
      'create add update edit set write move rename insert patch put post push merge fork upload save link unlink upsert reply',
    ),
  ],
];

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

function rowOfFirstVerb(words: string[]): Row | undefined {
  for (const word of words) {
    const match = VERBS.find(([, verbs]) => verbs.has(word));
    if (match) return match[0];
  }
  return undefined;
}

function runsCode(words: string[]): boolean {
  // "get_run_command" reads about a run; it does not start one.
  if (words[0] !== undefined && rowOfFirstVerb([words[0]]) === 'read') return false;
  if (words.some((word) => RUNS_CODE.has(word))) return true;
  if (words.length === 1) return words.some((word) => RUNNING.has(word) || word === 'shell');
  return words.some((word) => RUNNING.has(word)) && words.some((word) => RUNNABLE.has(word));
}

/** Places an MCP tool in its row. The first rule that matches wins. */
export function placeTool(name: string, hints: Hints): Placement {
  const words = wordsOf(name);
  const reading: Row = words.some((word) => SECRETS.has(word)) ? 'sensitive' : 'read';
  if (runsCode(words)) return { row: 'execute', guessed: false };
  if (hints.destructiveHint === true && hints.readOnlyHint !== true) return { row: 'overwrite', guessed: false };
  if (hints.openWorldHint === true) return { row: 'external', guessed: false };
  if (hints.readOnlyHint === true) return { row: reading, guessed: false };
  if (hints.readOnlyHint === false) return { row: 'change', guessed: false };
  const guess = rowOfFirstVerb(words);
  if (guess) return { row: guess === 'read' ? reading : guess, guessed: true };
  return { row: 'external', guessed: false };
}

/** Whether a tool is one of the "reading tools". One that only reads may still sit under External services. */
export const isReading = (row: Row, hints: Hints): boolean =>
  row === 'read' || row === 'sensitive' || (row === 'external' && hints.readOnlyHint === true);
