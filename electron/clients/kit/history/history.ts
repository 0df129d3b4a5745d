import type { ItemKind } from '../../../../shared/inventory/items.ts';
import type { Environment } from '../../../base/environment.ts';

/** What is kept of one part of a history. */
export interface Extract {
  /** Where the session was started. Null until a record names it. */
  folder: string | null;
  /** The tools that `events` refers to. */
  names: string[];
  /** As `EventLog` lays them out. */
  events: Float64Array;
  /** In a file that grows at its end: how far it has been read, and a digest by which to know it again. */
  bookmark?: { offset: number; digest: string };
}

/** A piece of a history that changes on its own: a transcript, or one session in a database. */
export interface HistoryPart {
  file: string;
  /** Tells apart the parts of one file. */
  section?: string;
  /** Changes whenever the content does. */
  signature: string;
  /** No record in it is later than this. */
  changedAt: number;
  /** `previous` is what it gave when it had another signature. */
  read(previous: Extract | undefined): Promise<Extract>;
}

export interface HistorySearch {
  environment: Environment;
  project: string;
  /** Parts that have not changed since then may be left out. */
  since: number;
  /** For a file or folder that exists and cannot be read. */
  warn(file: string, cause: unknown): void;
}

/** Where one client keeps its history, and how to read it. */
export interface HistoryReader {
  /** A part can be read until the next one is asked for. */
  parts(search: HistorySearch): AsyncIterable<HistoryPart>;
  /** The names that one tool has had, newest first. A call under any of them counts under all. */
  aliases: readonly (readonly string[])[];
  /** As in `Usage`. */
  itemKinds: readonly ItemKind[];
}
