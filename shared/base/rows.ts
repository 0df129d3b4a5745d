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

const vocabulary = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const RUNS_CODE = vocabulary('exec eval evaluate bash powershell repl');
const RUNNING = vocabulary('run execute invoke spawn');
const RUNNABLE = vocabulary('code command commands cmd script shell terminal process python javascript js sql program');
const SECRETS = vocabulary(
  'secret secrets credential credentials password passwords env environment keychain vault apikey',
);
const READS = vocabulary('get list read search find fetch describe show view lookup retrieve inspect count');
const OVERWRITES = vocabulary(
  'delete remove drop destroy purge overwrite truncate reset clear forget replace erase wipe prune kill terminate revoke',
);
const CHANGES = vocabulary(
  `create add update edit set write move rename insert patch put post push merge fork upload save link unlink upsert reply
  mark send submit modify apply approve reject cancel close archive assign enable disable toggle start stop restart
  install uninstall deploy publish import sync commit append`,
);
/** Verbs that as often name what is read, as in "get_merge_request" and "list_commit_statuses". */
const ALSO_NOUNS = vocabulary(
  'update edit set patch post push merge fork upload link reply start deploy import sync commit',
);
const JOINS = vocabulary('and or then');

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

/** The steps of a name such as "find_and_replace". */
const stepsOf = (words: string[]): string[][] =>
  words
    .map((word) => (JOINS.has(word) ? '|' : word))
    .join(' ')
    .split('|')
    .map(wordsOf);

/** The riskiest row that any verb suggests. */
function rowOfStep(words: string[]): Row | undefined {
  const reads = words.findIndex((word) => READS.has(word));
  const verbs = words.filter((word, at) => reads === -1 || at < reads || !ALSO_NOUNS.has(word));
  if (verbs.some((word) => OVERWRITES.has(word))) return 'overwrite';
  if (verbs.some((word) => CHANGES.has(word))) return 'change';
  return reads === -1 ? undefined : 'read';
}

function guessRow(words: string[]): Row | undefined {
  const rows = stepsOf(words).map(rowOfStep);
  const writes = (['overwrite', 'change'] as const).find((row) => rows.includes(row));
  if (writes) return writes;
  // A query may be any statement, and a step that is not understood may do anything.
  if (rows[0] === undefined && words.includes('query')) return 'execute';
  return rows.every((row) => row === 'read') ? 'read' : undefined;
}

function runsCode(words: string[]): boolean {
  // "get_run_command" reads about a run; it does not start one.
  if (READS.has(words[0] ?? '')) return stepsOf(words).slice(1).some(runsCode);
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
  const guess = guessRow(words);
  if (guess) return { row: guess === 'read' ? reading : guess, guessed: true };
  return { row: 'external', guessed: false };
}

/** Whether a tool is one of the "reading tools". One that only reads may still sit under External services. */
export const isReading = (row: Row, hints: Hints): boolean =>
  row === 'read' || row === 'sensitive' || (row === 'external' && hints.readOnlyHint === true);
