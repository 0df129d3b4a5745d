import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { once } from '../../shared/base/once.ts';
import { systemCodeOf, TareError } from '../base/errors.ts';
import { type ConfigFiles, realPathOf, type TextFile } from './config-files.ts';
import type { Contents, Edit, OwnershipRecord } from './edits/edits.ts';
import { encode } from './encoding.ts';
import { type Splice, splicesBetween } from './splices.ts';
import { hasOtherLinks, type Write } from './transaction.ts';

/** One file's text before and after a change. */
export interface PlannedFile extends Contents {
  /** As the client knows it. */
  path: string;
  realPath: string;
  reachesTeam: boolean;
  before: TextFile;
  edits: Edit[];
  inverse: Edit[];
  seed: unknown;
  ownershipBefore: OwnershipRecord[];
  ownership: OwnershipRecord[];
}

export const splicesOf = once(({ before, text }: PlannedFile): Splice[] =>
  splicesBetween(before.text ?? '', text ?? ''),
);

const strayBytesIn = (file: string): string =>
  `${file} holds bytes that are not valid Unicode text, which a write would lose. Save it as UTF-8, and try again.`;

/** Why Tare will not replace this file, if so. */
export function writeObstacle(file: string, files: ConfigFiles): string | undefined {
  if (files.text(file).hasStrayBytes) return strayBytesIn(file);
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (hasOtherLinks(realPathOf(file)))
      return `${file} has other hard links, which a safe write would part it from. Use a symbolic link.`;
    // A person's own read-only file is replaced by one with the same mode, which takes only a right to its folder.
    const isOwnReadOnly = stats.uid === process.getuid?.() && (stats.mode & 0o200) === 0;
    fs.accessSync(isOwnReadOnly ? dirname(realPathOf(file)) : file, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return `${file} cannot be written (${systemCodeOf(error)}). Mend its permissions, or choose another scope.`;
  }
}

export function writeOf({
  path,
  realPath,
  before,
  text,
  reachesTeam,
}: Pick<PlannedFile, 'path' | 'realPath' | 'before' | 'text' | 'reachesTeam'>): Write {
  if (before.hasStrayBytes) throw new TareError('refused', strayBytesIn(path));
  return {
    path: realPath,
    // The link's own folder is resolved too, or a linked folder would have one lock taken twice.
    lockAs: [realPath, join(realPathOf(dirname(path)), basename(path))],
    bytes: text === null ? null : encode(text, before.encoding),
    signature: before.signature,
    mode: reachesTeam ? 0o666 : 0o600,
  };
}
