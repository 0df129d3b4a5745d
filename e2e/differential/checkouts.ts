import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Scratch } from '../support/scratch.ts';

/** `moved` is a worktree that was renamed by hand, and `bare` one of a bare repository. */
export const CHECKOUTS = ['plain', 'worktree', 'moved', 'bare'] as const;

/** The folders beside a checkout that its repository may lie in. */
export const ORIGINS = ['main', '.bare'];

export function makeCheckout({ env }: Scratch, folder: string, kind: (typeof CHECKOUTS)[number]): void {
  const cwd = path.dirname(folder);
  const git = (...args: string[]): Buffer =>
    execFileSync('git', ['-c', 'user.name=Tare', '-c', 'user.email=tare@example.com', ...args], {
      cwd,
      env,
      stdio: 'pipe',
    });
  fs.mkdirSync(cwd, { recursive: true });
  git('init', '--template=', kind === 'plain' ? folder : 'main');
  if (kind === 'plain') return;
  // OpenCode tells projects apart by their first commit.
  git('-C', 'main', 'commit', '--allow-empty', '-m', folder);
  if (kind === 'bare') git('clone', '--bare', '--template=', 'main', '.bare');
  git(
    '-C',
    kind === 'bare' ? '.bare' : 'main',
    'worktree',
    'add',
    '--detach',
    kind === 'moved' ? `${folder}-old` : folder,
  );
  if (kind === 'moved') fs.renameSync(`${folder}-old`, folder);
}
