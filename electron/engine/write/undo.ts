// Undo leaves what the other entries alone would have made, or refuses. Redo takes back an undo, on the same terms.

import fs from 'node:fs';
import path from 'node:path';
import type { HistoryEntry } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { maskOf } from '../../base/secrets.ts';
import { isWithin } from '../../clients/kit/config/folders.ts';
import { isJsonEdit } from '../../files/edits/edits.ts';
import type { Entry, FileRecord, JournalState } from '../../files/journal.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import { missingFolders } from '../../files/transaction.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import { relatedTo, topicsIn } from '../gate/topics.ts';
import { breachOfReversal, forOtherClients, overruledBy, targetOfEntry } from '../gate/undoing.ts';
import { readingWith } from '../plan/stage.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { entriesAt, historyEntryOf, nextToRedo, nextToUndo, type Place, projectsIn } from './history.ts';
import { commitFiles, goneProject, recordOf, untilFresh } from './record.ts';
import { Obstacle, planReversal } from './reversal.ts';
import { reviewFile } from './review.ts';

export type Direction = 'undo' | 'redo';

export interface Reversing extends Place {
  /** By default, the newest change in that place, or the one that was last undone there. */
  id?: string;
  dryRun?: boolean;
}

const nameOf = ({ summary, id }: Entry): string => `“${summary}” (${id})`;

const refusal = (entry: Entry, cause: string): TareError =>
  new TareError('refused', `Cannot ${entry.undone ? 'redo' : 'undo'}: ${cause} Nothing was written.`);

/** They are named in the order in which to take them. */
function inTheWay(entry: Entry, others: readonly Entry[]): TareError {
  const names = formatList(others.toReversed().map(nameOf));
  const cause =
    others.length === 1
      ? `the later change ${names} is in the way. Undo that first.`
      : `the later changes ${names} are in the way. Undo those first, in that order.`;
  return refusal(entry, cause);
}

function entryFor(direction: Direction, state: JournalState, { id, ...place }: Reversing): Entry {
  const refused = (message: string): TareError => new TareError('refused', message);
  if (id === undefined) {
    const next = (direction === 'undo' ? nextToUndo : nextToRedo)(state, place);
    const where = `${place.client ? ` for ${place.client}` : ''}${place.project ? ` in ${place.project}` : ''}`;
    if (!next) throw refused(`There is nothing to ${direction}${where}.`);
    return next;
  }
  const entry = state.entries.find((candidate) => candidate.id === id);
  if (!entry) throw refused(`The journal has no change ${id}, or no longer has it. See: tare history`);
  if (!entriesAt(state, place).includes(entry))
    throw refused(`${nameOf(entry)} is a change to ${entry.client} in ${entry.project}, which is not what you named.`);
  if (entry.undone !== (direction === 'redo'))
    throw refused(`${nameOf(entry)} ${entry.undone ? 'has been undone already' : 'is not undone'}.`);
  if (entry.undone && !entry.undoing)
    throw refused(`${nameOf(entry)} was undone by an earlier Tare, which kept nothing to redo it with.`);
  return entry;
}

/** The project whose folder this record needs, if that is gone. What was written for all projects needs none. */
function goneFor(entry: Entry, { path: file, inverse }: FileRecord, platform: NodeJS.Platform): string | undefined {
  return projectsIn(entry)
    .filter((project) => !fs.existsSync(project))
    .find((project) => {
      const leadsThere = (key: unknown): boolean =>
        typeof key === 'string' && path.isAbsolute(key) && isWithin(key, project, platform);
      return (
        missingFolders(file).some(leadsThere) || inverse.some((edit) => isJsonEdit(edit) && edit.path.some(leadsThere))
      );
    });
}

/** A change to the default and some projects must not be held by one of them: it may have the only entry of a server. */
const outlivesFolders = (entry: Entry): boolean =>
  !entry.undone && new Set(topicsIn(entry).map(({ project }) => project)).size > 1;

/** An undo needs no related entry to stand after it. A redo needs those that stood at its undo, and no others. */
function assertInOrder(entry: Entry, related: readonly Entry[], later: readonly Entry[]): void {
  const restsOn = entry.undone ? entry.undoing?.restsOn : undefined;
  const blocking = related.filter((other) =>
    restsOn ? !other.undone && !restsOn.includes(other.id) : later.includes(other),
  );
  if (blocking.length > 0) throw inTheWay(entry, blocking);
  const lacking = related.filter(({ id, undone }) => undone && restsOn?.includes(id));
  if (lacking.length > 0)
    throw refusal(entry, `it builds on ${formatList(lacking.map(nameOf))}, undone since. Redo that first.`);
}

/** Later entries that wrote to one of these files for one of the entry's servers: the likely cause of a conflict there. */
function neighboursOf(entry: Entry, later: readonly Entry[], files: readonly string[]): Entry[] {
  const servers = new Set(topicsIn(entry).flatMap(({ server }) => (server === undefined ? [] : [server])));
  return later.filter(
    (other) =>
      other.files.some((record) => files.includes(record.path)) &&
      topicsIn(other).some(({ server }) => server !== undefined && servers.has(server)),
  );
}

async function gatedFiles(
  engine: Engine,
  state: JournalState,
  entry: Entry,
  [open, ...others]: [PricedReading, ...PricedReading[]],
  later: readonly Entry[],
): Promise<PlannedFile[]> {
  const blamed = (files: string[], cause: string): TareError => {
    const neighbours = neighboursOf(entry, later, files);
    return neighbours.length > 0 ? inTheWay(entry, neighbours) : refusal(entry, cause);
  };
  let planned: PlannedFile[];
  try {
    planned = planReversal(recordsOf(entry, engine.environment), state, open);
  } catch (error) {
    throw error instanceof Obstacle ? blamed(error.editedFile ? [error.editedFile] : [], error.message) : error;
  }
  const changed = planned.filter((file) => file.text !== file.before.text);
  const overruled = await overruledBy(engine, changed, later);
  if (overruled.length > 0) throw inTheWay(entry, overruled);
  const breach = breachOfReversal(entry, [open, ...others], changed);
  const paths = changed.map((file) => file.path);
  if (breach) throw blamed(paths, `${breach} Take back what depends on it first, or change it by hand.`);
  return planned;
}

function recordsOf(entry: Entry, { platform }: Environment): FileRecord[] {
  if (entry.undone && entry.undoing) return entry.undoing.files;
  const gone = outlivesFolders(entry) ? projectsIn(entry).filter((project) => !fs.existsSync(project)) : [];
  return entry.files.filter((record) => !gone.some((project) => isWithin(project, record.path, platform)));
}

async function reverse(engine: Engine, direction: Direction, options: Reversing): Promise<HistoryEntry> {
  const state = engine.journal.read();
  const entry = entryFor(direction, state, options);
  const goneIn = (one: Entry): (string | undefined)[] =>
    recordsOf(one, engine.environment).map((record) =>
      outlivesFolders(one) ? undefined : goneFor(one, record, engine.environment.platform),
    );
  const gone = goneIn(entry).find(Boolean);
  if (gone) throw refusal(entry, goneProject(gone));
  // An entry that went with its folder can never be undone, and would be in the way for ever.
  const present = state.entries.filter((other) => other === entry || other.undone || !goneIn(other).every(Boolean));
  const later = present.slice(present.indexOf(entry) + 1).filter(({ undone }) => !undone);
  const related = relatedTo(entry, present);
  assertInOrder(entry, related, later);

  const load = (project: string, of = entry): Promise<PricedReading> => engine.load(targetOfEntry(engine, of, project));
  const open = await load(entry.project);
  const others = await Promise.all([
    ...(entry.about?.projects ?? []).filter((folder) => fs.existsSync(folder)).map((folder) => load(folder)),
    ...forOtherClients(entry).map((other) => load(entry.project, other)),
  ]);
  const planned = await gatedFiles(engine, state, entry, [open, ...others], later);
  const changed = planned.filter((file) => file.text !== file.before.text);
  const mask = maskOf([open, readingWith(changed)(open)].flatMap(({ setup }) => setup.servers).flatMap(secretsIn));
  const files = changed.map((file) => reviewFile(file, mask));

  const restsOn = related.filter(({ undone }) => !undone).map(({ id }) => id);
  const undone = direction === 'undo';
  const next: Entry = { ...entry, undone, undoing: undone ? { files: files.map(recordOf), restsOn } : undefined };
  if (!options.dryRun) {
    await commitFiles(engine, planned, {
      ...state,
      entries: state.entries.map((other) => (other === entry ? next : other)),
      redo: [...(state.redo ?? []).filter((id) => id !== entry.id), ...(undone ? [entry.id] : [])],
    });
  }
  return { ...historyEntryOf(options.dryRun ? entry : next), files: files.map(({ shown }) => shown) };
}

/** Undoes one change, or makes it again. The files of what it returns show this write, not the first. */
export function reverseChange(engine: Engine, direction: Direction, options: Reversing): Promise<HistoryEntry> {
  return engine.journal.exclusively(() => untilFresh(() => reverse(engine, direction, options)));
}
