import { execFileSync } from 'node:child_process';
import type { Scratch } from './scratch.ts';

const AUTHOR = ['-c', 'user.name=T', '-c', 'user.email=t@example.com'];

/** Runs git in the scratch project, and gives what it prints. */
export const git = ({ project, env }: Pick<Scratch, 'project' | 'env'>, ...args: string[]): string =>
  execFileSync('git', [...AUTHOR, ...args], { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Commits all that is not ignored, and gives the commit's id. */
export function commitAll(scratch: Pick<Scratch, 'project' | 'env'>): string {
  // Git would miss an edit of the same size within the same second, as a scratch dates its files back.
  git(scratch, 'read-tree', '--empty');
  git(scratch, 'add', '--all');
  git(scratch, 'commit', '--quiet', '--allow-empty', '--message=Change');
  return git(scratch, 'rev-parse', 'HEAD');
}
