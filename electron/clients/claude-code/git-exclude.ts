import type { FileEdit, Site } from '../kit/client.ts';
import { checkoutOf } from '../kit/config/folders.ts';

const NAME = 'settings.local.json';
const IGNORED_ALREADY = /^(?:\*\*\/|\/)?(?:\.claude\/?|(?:\.claude\/)?(?:settings|\*)\.local\.json)\s*$/m;

/** A local settings file must not be committed. The checkout's own exclude list says so without touching a shared file. */
export function keepOutOfGit(site: Site, file: string, action: 'create' | 'delete'): FileEdit[] {
  const { basename, dirname, join, relative, sep } = site.paths;
  const project = dirname(dirname(file));
  const checkout = basename(file) === NAME ? checkoutOf({ ...site, project }) : null;
  if (!checkout) return [];
  const exclude = join(checkout.gitDir, 'info', 'exclude');
  const line = `/${relative(checkout.root, file)
    .replaceAll(sep, '/')
    .replace(/[\\*?[]/g, '\\$&')}`;
  if (action === 'delete') {
    // Worktrees share the list, and another may still need the line.
    return site.files.exists(join(checkout.gitDir, 'worktrees')) ? [] : [{ file: exclude, op: 'drop-line', line }];
  }
  const ignored = IGNORED_ALREADY.test(site.files.text(join(project, '.gitignore')).text ?? '');
  return ignored ? [] : [{ file: exclude, op: 'add-line', line, companionOf: file }];
}
