import { isJsonEdit } from '../../files/edits/edits.ts';
import type { FileEdit } from '../kit/client.ts';
import { checkoutOf, otherCheckouts } from '../kit/config/folders.ts';
import type { Config } from './config.ts';
import { localSettingsIn } from './locations.ts';

/** A repository has one entry in `.claude.json`, and its main checkout's local settings hold in every worktree. */
export function alsoReaches({ site, locations, projectKey }: Config, edit: FileEdit): string[] {
  const inEntry = edit.file === locations.state && isJsonEdit(edit) && edit.path[1] === projectKey;
  if (!inEntry && edit.file !== localSettingsIn(site, locations.projectKey)) return [];
  const root = checkoutOf(site)?.root ?? site.project;
  return [...(root === site.project ? [] : [root]), ...otherCheckouts(site)];
}
