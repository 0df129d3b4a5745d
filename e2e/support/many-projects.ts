import fs from 'node:fs';
import path from 'node:path';
import type { Scratch } from './scratch.ts';

/** Makes an empty repository under the scratch home for each name, and gives their folders. */
export function repositories<Name extends string>(scratch: Scratch, ...names: Name[]): Record<Name, string> {
  const folders = names.map((name) => [name, path.join(scratch.home, 'code', name)] as const);
  for (const [, folder] of folders)
    fs.cpSync(path.join(scratch.project, '.git'), path.join(folder, '.git'), { recursive: true });
  return Object.fromEntries(folders) as Record<Name, string>;
}

/** As `git worktree add` leaves it. */
export function worktreeOf(scratch: Scratch, main: string, name: string): string {
  const [tree, record] = [path.join(scratch.home, 'trees', name), path.join(main, '.git', 'worktrees', name)];
  scratch.write(path.join(tree, '.git'), `gitdir: ${record}\n`);
  scratch.write(path.join(record, 'gitdir'), `${path.join(tree, '.git')}\n`);
  scratch.write(path.join(record, 'commondir'), '../..\n');
  scratch.write(path.join(record, 'HEAD'), `ref: refs/heads/${name}\n`);
  return tree;
}

/** The `projects` of a `.claude.json`. */
export const claudeRecords = (folders: readonly string[]): Record<string, object> =>
  Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
