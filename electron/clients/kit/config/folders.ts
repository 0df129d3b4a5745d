import { once } from '../../../../shared/base/once.ts';
import { pathsOf } from '../../../base/environment.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { Site } from '../client.ts';

/** The project folder and those above it, nearest first, up to `last` or the root. */
export function foldersUp({ paths, project }: Site, last?: string): string[] {
  const { dirname } = paths;
  const folders = [project];
  for (let folder = project; folder !== last && dirname(folder) !== folder; folder = dirname(folder)) {
    folders.push(dirname(folder));
  }
  return folders;
}

/** Whether `inner` is that folder, or lies below it. Both are absolute. */
export function isWithin(folder: string, inner: string, platform: NodeJS.Platform): boolean {
  const { isAbsolute, relative, sep } = pathsOf(platform);
  const candidate = relative(folder, inner);
  return candidate.split(sep)[0] !== '..' && !isAbsolute(candidate);
}

/** Whether a record names the project's folder itself. */
export const isProjectFolder = ({ paths, project }: Site, folder: unknown): boolean =>
  typeof folder === 'string' && paths.isAbsolute(folder) && paths.relative(project, folder) === '';

export interface Checkout {
  root: string;
  /** For a linked worktree, the checkout that it was made from. Otherwise `root`. */
  main: string;
  /** The git folder that all worktrees share. */
  gitDir: string;
  /** It is a worktree that its repository knows of. One that was moved by hand is not. */
  linked: boolean;
}

export const checkoutOf = once((site: Site): Checkout | null => {
  const { basename, dirname, join, resolve } = site.paths;
  const root = foldersUp(site).find((folder) => site.files.exists(join(folder, '.git')));
  if (root === undefined) return null;
  const dotGit = join(root, '.git');
  // In an ordinary checkout .git is a folder that changes all the time, and must not be watched.
  const isFolder = site.files.exists(join(dotGit, 'HEAD'));
  const pointer = isFolder ? undefined : /^gitdir: (.+)$/m.exec(site.files.text(dotGit).text ?? '')?.[1];
  if (pointer === undefined) return { root, main: root, gitDir: dotGit, linked: false };
  const own = resolve(root, pointer.trim());
  const common = site.files.text(join(own, 'commondir')).text?.trim();
  const gitDir = common ? resolve(own, common) : own;
  const back = common && site.files.text(join(own, 'gitdir')).text?.trim();
  const linked = !!back && realPathOf(resolve(own, back)) === realPathOf(dotGit);
  return { root, main: common && basename(gitDir) === '.git' ? dirname(gitDir) : root, gitDir, linked };
});

/** A repository is one project, with its subfolders and worktrees. One that holds the whole home folder is not. */
export function projectAround(site: Site): string {
  const checkout = checkoutOf(site);
  if (!checkout || checkout.root === site.environment.home) return site.project;
  return checkout.linked && site.files.exists(checkout.main) ? realPathOf(checkout.main) : checkout.root;
}

const DEEPEST = 4;

/** The files with these endings in a folder and those below it. */
export function filesUnder(site: Site, folder: string, endings: readonly string[], depth = 0): string[] {
  return site.files.list(folder).flatMap((name) => {
    const file = site.paths.join(folder, name);
    if (endings.some((ending) => name.endsWith(ending))) return [file];
    return depth < DEEPEST ? filesUnder(site, file, endings, depth + 1) : [];
  });
}

/** The repository's other checkouts that still exist: its main one, and its worktrees. */
export function otherCheckouts(site: Site): string[] {
  const { dirname, join, resolve } = site.paths;
  const checkout = checkoutOf(site);
  if (!checkout) return [];
  const records = join(checkout.gitDir, 'worktrees');
  const worktrees = site.files.list(records).flatMap((name) => {
    const dotGit = site.files.text(join(records, name, 'gitdir')).text?.trim();
    return dotGit ? [dirname(resolve(records, name, dotGit))] : [];
  });
  return [checkout.main, ...worktrees].filter(
    (folder) => site.files.exists(folder) && realPathOf(folder) !== realPathOf(checkout.root),
  );
}

/** The project's folder as it lies in each of those. */
export function inOtherCheckouts(site: Site): string[] {
  const below = site.paths.relative(checkoutOf(site)?.root ?? site.project, site.project);
  return otherCheckouts(site).map((checkout) => site.paths.join(checkout, below));
}
