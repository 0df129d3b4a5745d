import type { Source } from '../../../../shared/inventory/inventory.ts';
import type { ItemRef } from '../../../../shared/inventory/items.ts';
import type { Site } from '../../kit/client.ts';
import { foldersUp } from '../../kit/config/folders.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { Config } from '../config.ts';
import type { Extension } from '../extensions.ts';

/** A folder that holds items, and whose they are. */
export interface Place {
  folder: string;
  scope: Source['scope'];
  parent?: ItemRef;
}

export const inHome = ({ site, locations }: Config, ...path: string[]): Place[] =>
  counts(site, 'user') ? [{ folder: site.paths.join(locations.home, ...path), scope: 'user' }] : [];

export const readsProject = ({ site, distrust }: Config): boolean => counts(site, 'project') && !distrust;

export const inProject = (config: Config, ...path: string[]): Place[] =>
  readsProject(config) && !config.inHome
    ? [{ folder: config.site.paths.join(config.site.project, ...path), scope: 'project' }]
    : [];

export const inExtension = ({ site }: Config, { name, root }: Extension, ...path: string[]): Place => ({
  folder: site.paths.join(root, ...path),
  scope: 'plugin',
  parent: { kind: 'plugin', name },
});

export const inExtensions = (config: Config, state: 'on' | 'off', folder: string): Place[] =>
  config.installed.filter(({ offBy }) => !offBy === (state === 'on')).map((one) => inExtension(config, one, folder));

/** The nearest folder with one of these markers, or else `start` itself. */
export const rootOf = (site: Site, start: string, markers: string[]): string =>
  foldersUp({ ...site, project: start }).find((folder) =>
    markers.some((marker) => site.files.exists(site.paths.join(folder, marker))),
  ) ?? start;
