// Where OpenCode looks for items, and whose those places are.
import type { Source } from '../../../../shared/inventory/inventory.ts';
import { maskOf } from '../../../base/secrets.ts';
import type { Site } from '../../kit/client.ts';
import { checkoutOf, isWithin } from '../../kit/config/folders.ts';
import { type Layer, sourceOf } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import { holdsAgents } from '../agent-files.ts';
import { type Config, expansionIn, folderOf } from '../config.ts';
import { globalFolder } from '../locations.ts';

export const isUrl = (text: string): boolean => /^https?:\/\//.test(text);

/** Tare fetches nothing. `written` has its variables as they stand in the file. */
export const fetchedItem = (written: string, layer: Layer, key: string): DeclaredItem => ({
  name: maskOf([])(written),
  summary: 'OpenCode fetches this when it starts, and Tare does not.',
  source: sourceOf(layer),
  text: null,
  fixed: `OpenCode has no setting for it. Take it out of "${key}" in ${layer.file}`,
});

export class Places {
  /** The checkout's root, if there is one. */
  readonly root: string | undefined;
  /** The folder that a team shares. A home that is itself a repository is nobody else's. */
  readonly shared: string | undefined;
  private readonly site: Site;

  constructor(private readonly config: Config) {
    this.site = config.site;
    const { project, environment } = this.site;
    this.root = checkoutOf(this.site)?.root;
    this.shared = [this.root ?? project, project].find((top) => !isWithin(top, environment.home, environment.platform));
  }

  sourceAt(file: string): Source {
    const isShared = this.shared !== undefined && isWithin(this.shared, file, this.site.environment.platform);
    return { file, scope: isShared ? 'project' : 'user' };
  }

  /** An agent's Markdown file is a layer that is never written, whoever has it. */
  sourceOfLayer(layer: Layer): Source {
    return layer.scope === 'plugin' ? this.sourceAt(layer.file) : sourceOf(layer);
  }

  counts(file: string): boolean {
    return counts(this.site, this.sourceAt(file).scope);
  }

  /** Those that may hold skills, plugins and tools, weakest first. */
  configFolders(): string[] {
    const { site, major, sources } = this.config;
    const folders = sources
      .map(({ file, scope }) => ({ folder: site.paths.dirname(file), scope }))
      .filter(({ folder, scope }) => holdsAgents(site, folder) || (major === 2 && scope === 'managed'))
      .map(({ folder }) => folder);
    return [...new Set([globalFolder(site, major), ...folders])].filter((folder) => this.counts(folder));
  }

  /** A value of this layer with its variables filled in. Markdown has none. */
  expanded(layer: Layer, text: string): string {
    return layer.scope === 'plugin' ? text : expansionIn(this.site, () => folderOf(this.site, layer)).text(text);
  }

  resolve(folder: string, path: string): string {
    const { paths, environment } = this.site;
    return path.startsWith('~/') ? paths.join(environment.home, path.slice(2)) : paths.resolve(folder, path);
  }
}
