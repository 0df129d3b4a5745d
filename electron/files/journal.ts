import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import type { FileDiff, HistoryEntry } from '../../shared/changes/draft.ts';
import type { Scope } from '../../shared/inventory/inventory.ts';
import type { Taken } from '../../shared/profile-overlay.ts';
import { isObject, isString } from '../base/json.ts';
import { signatureOf } from './config-files.ts';
import type { Edit, OwnershipRecord } from './edits/edits.ts';
import type { Encoding } from './encoding.ts';
import { removeIfEmpty, withOwnLock } from './own/locks.ts';
import { Store } from './own/own-files.ts';
import type { Splice } from './splices.ts';
import { commit, missingFolders, recover, type Write } from './transaction.ts';

const MAX_ENTRIES = 200;
const MAX_CHARACTERS = 4_000_000;

/** What it takes to undo a change to one file. Only the changed spans are kept. */
export interface FileRecord extends FileDiff {
  /** The digest of the text that Tare left. Null where it deleted the file. */
  after: string | null;
  /** Release 0.1.0 also wrote files whose bytes did not decode, and stored `bytes` for them. */
  encoding: Encoding | 'bytes';
  splices: Splice[];
  /** For a file that something else has edited since. */
  inverse: Edit[];
  seed: unknown;
  /** Set where this edit is there for a file that the same change created, and lasts as long as that file. */
  companionOf?: string;
  marksAdded: OwnershipRecord[];
  marksRemoved: OwnershipRecord[];
}

/** One thing that a change was about. With a server and no more, it bears on all of that server. */
export interface Topic {
  /** Null for the built-ins. */
  server?: string | null;
  tool?: string;
  /** Names a setting that stands by itself. */
  setting?: string;
  /** Null where it holds in every project. */
  project: string | null;
}

export interface Entry extends Omit<HistoryEntry, 'redoable' | 'servers' | 'scopes'> {
  files: FileRecord[];
  /** What the change was planned for, its other projects and clients, and what it named. Release 0.1.0 kept none. */
  about?: {
    version: string;
    projects: string[];
    topics?: Topic[];
    scopes?: Scope[];
    clients?: { client: string; version: string }[];
  };
  /** Set where it changed what overlays hold off in its project: all that they then held. */
  taken?: Taken[];
  /** While it is undone: what that wrote, and the ids of the related entries that stood then. */
  undoing?: { files: FileRecord[]; restsOn: string[] };
}

export interface JournalState {
  version: 1;
  /** Oldest first. */
  entries: Entry[];
  /** Ownership records, by real path. They outlive the entries that made them. */
  marks: Record<string, OwnershipRecord[]>;
  /** Folders that Tare made, and removes again with their last file. */
  folders: string[];
  /** The ids that Redo takes by default, the last one first. A new change ends those of its project. */
  redo?: string[];
}

const isRecord = (file: unknown): boolean =>
  isObject(file) &&
  [file.path, file.diff].every(isString) &&
  [file.splices, file.inverse, file.marksAdded, file.marksRemoved].every(Array.isArray);

const areRecords = (files: unknown): boolean => Array.isArray(files) && files.every(isRecord);

const isEntry = (entry: unknown): boolean =>
  isObject(entry) &&
  [entry.id, entry.summary].every(isString) &&
  typeof entry.at === 'number' &&
  areRecords(entry.files) &&
  (entry.taken === undefined || (Array.isArray(entry.taken) && entry.taken.every((one) => isObject(one?.off)))) &&
  (entry.undoing === undefined ||
    (isObject(entry.undoing) && areRecords(entry.undoing.files) && Array.isArray(entry.undoing.restsOn)));

export const NO_CHANGES: JournalState = { version: 1, entries: [], marks: {}, folders: [] };

const shape = z.lazy(() =>
  z.object({
    version: z.literal(1),
    entries: z.array(z.custom<Entry>(isEntry)),
    marks: z.record(
      z.string(),
      z.array(z.custom<OwnershipRecord>((owned) => isObject(owned) && Array.isArray(owned.path))),
    ),
    folders: z.array(z.string()),
    redo: z.optional(z.array(z.string())),
  }),
);

function capped(entries: Entry[]): Entry[] {
  // However old, since the next overlay gives back what these took.
  const holding = new Map(
    entries.filter(({ taken, undone }) => taken && !undone).map((entry) => [`${entry.client} ${entry.project}`, entry]),
  );
  const kept = new Set([...holding.values()].filter(({ taken }) => taken?.length));
  let size = 0;
  const newestFirst = entries.toReversed().filter((entry, index) => {
    size += JSON.stringify(entry).length;
    return index === 0 || kept.has(entry) || (index < MAX_ENTRIES && size <= MAX_CHARACTERS);
  });
  return newestFirst.reverse();
}

/** The record of what Tare changed. It is written in the same transaction as the files that it speaks of. */
export class Journal {
  readonly file: string;
  private readonly pendingFile: string;
  private readonly store: Store<JournalState>;

  constructor(dataDir: string) {
    this.file = path.join(dataDir, 'journal.json');
    this.pendingFile = path.join(dataDir, 'pending.json');
    this.store = new Store<JournalState>(this.file, shape, NO_CHANGES);
  }

  read(): JournalState {
    return this.store.read();
  }

  readIfSound(): JournalState | undefined {
    return this.store.readIfSound();
  }

  /** Settles a change that was cut short. Returns the files of one that is left half made. */
  async settle(): Promise<string[]> {
    return fs.existsSync(this.pendingFile) ? withOwnLock(this.file, () => recover(this.pendingFile)) : [];
  }

  /** Runs `work` with the journal to itself. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return withOwnLock(this.file, async () => {
      await recover(this.pendingFile);
      return work();
    });
  }

  /**
   * Writes the files and the journal's next state, whole or not at all. Call it within `exclusively`.
   * With no state, the journal stays as it is.
   */
  async commit(writes: Write[], next: JournalState | undefined): Promise<void> {
    if (!next) return commit(writes, this.pendingFile);
    const made = writes.flatMap((write) => missingFolders(write.path));
    const folders = [...new Set([...next.folders.filter((folder) => fs.existsSync(folder)), ...made])];
    const marks = Object.fromEntries(Object.entries(next.marks).filter(([, list]) => list.length > 0));
    const bytes = JSON.stringify({ ...next, entries: capped(next.entries), marks, folders });
    const own: Write = { path: this.file, lockAs: [], bytes, signature: signatureOf(this.file), mode: 0o600 };
    await commit([...writes, own], this.pendingFile);
    for (const write of writes.filter(({ bytes }) => bytes === null)) {
      let folder = path.dirname(write.path);
      while (folders.includes(folder) && removeIfEmpty(folder)) folder = path.dirname(folder);
    }
  }
}
