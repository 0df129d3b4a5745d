import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import { formatAge } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { entriesAt, historyEntryOf } from '../../engine/write/history.ts';
import { type Direction, reverseChange } from '../../engine/write/undo.ts';
import { openEngine } from '../common/context.ts';
import { placeOf } from '../common/journal-place.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson } from '../common/output.ts';
import { fileLines } from '../lines/file-lines.ts';
import { flagsOf, hint } from '../lines/hints.ts';
import { type Line, styled } from '../terminal/style.ts';

const jsonOf = (entry: HistoryEntry): object => ({ ...entry, at: new Date(entry.at).toISOString() });

const whereOf = ({ client, project }: HistoryEntry): string => `${client} in ${project}`;

function entryLines(entry: HistoryEntry): Line[] {
  const { id, at, summary, undone } = entry;
  return [
    [
      styled('accent', id),
      '  ',
      styled(undone ? 'faint' : 'strong', summary),
      styled('caution', undone ? ' (undone)' : ''),
    ],
    styled('faint', `${' '.repeat(id.length)}  ${formatAge(at, Date.now())}, ${whereOf(entry)}`),
  ];
}

export async function history(environment: Environment, options: Options): Promise<number> {
  const { journal } = await openEngine(environment, options);
  const entries = entriesAt(journal.read(), placeOf(environment, options)).map(historyEntryOf).reverse();
  const takingBack = hint('Take one back with:', `tare undo ID${flagsOf({ demo: options.demo })}`);
  if (options.json) printJson({ entries: entries.map(jsonOf) });
  else if (entries.length === 0) print(['No change has been made yet.']);
  else print([...entries.flatMap(entryLines), '', takingBack]);
  return EXIT.done;
}

const DONE: Record<Direction, string> = { undo: 'Undone', redo: 'Redone' };

const reversing =
  (direction: Direction) =>
  async (environment: Environment, options: Options, [id]: string[]): Promise<number> => {
    const { dryRun = false } = options;
    const engine = await openEngine(environment, options);
    const entry = await reverseChange(engine, direction, { id, dryRun, ...placeOf(environment, options) });
    if (options.json) printJson(jsonOf(entry));
    else
      print([
        ...(entry.files.length > 0 ? fileLines(entry.files, dryRun) : ['The files say so already.']),
        styled('faint', `For ${whereOf(entry)}`),
        `${dryRun ? `Would ${direction}` : DONE[direction]}: ${entry.summary}`,
      ]);
    return EXIT.done;
  };

export const undo = reversing('undo');
export const redo = reversing('redo');
