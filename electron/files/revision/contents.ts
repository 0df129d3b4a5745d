// The bytes that a checkout of the commit would have in a file.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { MAX_BYTES } from '../config-files.ts';
import type { Git } from './git.ts';
import type { Stored, Tracked } from './tracked.ts';

/** `same`: the work tree's file will do. `filtered`: only a program that Tare does not run could tell. */
export type Contents = Buffer | 'same' | 'filtered';

/** Starting git takes longer than reading these, so all that changed are fetched with the first that is asked for. */
const LIKELY_READ = /\.(?:md|jsonc?|toml)$/;
const SHA1_LENGTH = 40;

function isBlob(bytes: Buffer, { id }: Stored): boolean {
  const object = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]);
  return hash(id.length === SHA1_LENGTH ? 'sha1' : 'sha256', object) === id;
}

const withLineEnds = (bytes: Buffer, end: string): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, end), 'latin1');

function bytesIn(file: string): Buffer | undefined {
  try {
    const stats = fs.lstatSync(file);
    return stats.isFile() && stats.size <= MAX_BYTES ? fs.readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** The first question asks about the `likely` keys too. */
function batched<Value>(likely: string[], ask: (keys: string[]) => Map<string, Value>): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) for (const answer of ask([key, ...likely.splice(0)])) known.set(...answer);
    return known.get(key) as Value;
  };
}

export class CommittedContents {
  readonly blobOf: (id: string) => Buffer;
  private readonly isFiltered: (name: string) => boolean;

  constructor(
    git: Git,
    private readonly tracked: Tracked,
  ) {
    const likely = [...tracked.changed].flatMap(([name, stored]) =>
      stored?.kind === 'file' && LIKELY_READ.test(name) ? [{ name, id: stored.id }] : [],
    );
    const [ids, names] = [likely.map(({ id }) => id), likely.map(({ name }) => name)];
    this.blobOf = batched(ids, (wanted) => git.blobs(wanted));
    this.isFiltered = batched(names, (wanted) => git.filtered(wanted));
  }

  /** `file` is its place in the work tree, where that has one. */
  of(name: string, committed: Stored, file: string | null): Contents {
    const [present, staged] = [file === null ? undefined : bytesIn(file), this.tracked.staged(name)];
    if (present && isBlob(present, committed)) return 'same';
    const isAsStaged = present !== undefined && staged !== undefined && isBlob(present, staged);
    // Where git turns line ends as it checks out, it would have done so at that commit too.
    const turnsLineEnds = !isAsStaged && present?.includes('\r\n');
    if (present && turnsLineEnds && isBlob(withLineEnds(present, '\n'), committed)) return 'same';
    if (!isAsStaged && this.isFiltered(name)) return present && staged?.id === committed.id ? 'same' : 'filtered';
    const blob = this.blobOf(committed.id);
    return turnsLineEnds && !blob.includes('\r') ? withLineEnds(blob, '\r\n') : blob;
  }
}
