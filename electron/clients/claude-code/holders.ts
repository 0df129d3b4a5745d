// Where Claude Code looks for subagents, skills, commands and output styles.
import type { Source } from '../../../shared/inventory/inventory.ts';
import { stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { checkoutOf, foldersUp, isWithin } from '../kit/config/folders.ts';
import { EAGER_FRONT_MATTER } from '../kit/config/front-matter.ts';
import { counts } from '../kit/config/scopes.ts';
import { ItemFiles } from '../kit/items/item-files.ts';
import type { Config } from './config.ts';
import type { Plugin } from './plugins.ts';

const FOLDERS = { agents: 'agents', skills: 'skills', commands: 'commands', outputStyles: 'output-styles' };

/** By its key in a plugin's manifest. */
export type Part = keyof typeof FOLDERS;

/** A folder, or one file that a manifest names. */
export interface Holder {
  place: string;
  scope: Source['scope'];
  plugin?: Plugin;
}

const DEEPEST = 16;

export const itemFilesOf = (site: Site): ItemFiles => new ItemFiles(site, EAGER_FRONT_MATTER);

/** Managed, then the project's from the nearest, then the user's. */
export function holdersOf({ site, locations }: Config, part: Part): Holder[] {
  const { dirname, join } = site.paths;
  const placeIn = (folder: string): string => join(folder, '.claude', FOLDERS[part]);
  const user = join(dirname(locations.userSettings), FOLDERS[part]);
  const checkout = checkoutOf(site);
  // A worktree with none of its own has those of its main checkout.
  const borrows = checkout?.linked && !site.files.exists(placeIn(checkout.root));
  const nearby = [...foldersUp(site, checkout?.root), ...(borrows ? [checkout.main] : [])].map(placeIn);
  const holders: Holder[] = [
    { place: placeIn(dirname(locations.managedServers)), scope: 'managed' },
    ...nearby.filter((place) => place !== user).map((place): Holder => ({ place, scope: 'project' })),
    { place: user, scope: 'user' },
  ];
  return holders.filter(({ scope }) => counts(site, scope));
}

/** What a manifest names takes the usual folder's place, except for skills. A marketplace's entry adds to it. */
export function holdersIn(site: Site, plugin: Plugin, part: Part): Holder[] {
  const { root, manifest, listed } = plugin;
  const pathsIn = (value: unknown): string[] => stringsOf([valueAt(value, part)].flat());
  // Plugins that share their marketplace's own folder each pick from its skills.
  const entry = listed?.value ?? manifest;
  const picks = ['.', './'].includes(String(valueAt(entry, 'source'))) && pathsIn(entry).length > 0;
  const replaces = part === 'skills' ? picks : valueAt(manifest, part) !== undefined;
  const paths = [...(replaces ? [] : [FOLDERS[part]]), ...pathsIn(manifest), ...pathsIn(listed?.value)];
  return [...new Set(paths.map((path) => site.paths.resolve(root, path)))]
    .filter((place) => isWithin(root, place, site.environment.platform))
    .map((place) => ({ place, scope: 'plugin', plugin }));
}

const isMarkdown = (name: string): boolean => name.endsWith('.md');

/** Each with the folders between it and the holder, which go into its name. */
export function markdownIn(site: Site, files: ItemFiles, { place }: Holder): { file: string; folders: string[] }[] {
  if (isMarkdown(place)) return [{ file: place, folders: [] }];
  const skips = (name: string): boolean => name === 'node_modules' || name === '.git';
  return files
    .find(place, { isWanted: isMarkdown, depth: DEEPEST, skips })
    .map((file) => ({ file, folders: file.slice(place.length).split(site.paths.sep).slice(1, -1) }));
}
