import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { firstBy } from '../../../base/collections.ts';
import { stringsOf, valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { foldersUp, isWithin } from '../../kit/config/folders.ts';
import { type Layer, sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { globalFolder, readsProject } from '../locations.ts';
import { removalOf } from '../own-plugins.ts';
import { variableRule } from '../settings.ts';
import { filesMatching } from './globs.ts';
import { fetchedItem, isUrl, type Places } from './places.ts';

const PLUGIN = 'opencode.config.instruction';
const NO_SETTING = 'OpenCode has no setting that leaves out one file';

class Instructions {
  private readonly files: ItemFiles;

  constructor(
    private readonly config: Config,
    private readonly places: Places,
  ) {
    this.files = new ItemFiles(config.site);
  }

  list(): ItemListing {
    const { major, layers } = this.config;
    const named = layers.flatMap((layer) =>
      stringsOf(valueAt(layer.value, 'instructions')).flatMap((written) => this.namedBy(layer, written)),
    );
    const found = (major === 1 ? this.foundBy1() : this.foundBy2()).flatMap((file) =>
      this.itemAt(file, 'OpenCode finds it by its name.', this.remedyFor(file)),
    );
    const all = [...found, ...named];
    const keyOf = ({ name }: DeclaredItem): string =>
      major === 2 && !isUrl(name) ? this.config.site.files.realPathOf(name) : name;
    return {
      items: [...firstBy(all, keyOf).values()],
      note: "A subfolder's AGENTS.md loads once a file there is read.",
      problems: this.files.problems,
    };
  }

  private remedyFor(file: string): string {
    const { major, site } = this.config;
    if (major === 2) return `"-${PLUGIN}" in "plugins" leaves out all of them`;
    return site.paths.basename(file) === 'CLAUDE.md'
      ? 'An AGENTS.md takes its place, and OPENCODE_DISABLE_CLAUDE_CODE_PROMPT=1 leaves it out'
      : 'Shorten it, or move it away';
  }

  /** Of the user's files, and of the project's, only the first name that is there counts, even where it is empty. */
  private foundBy1(): string[] {
    const { site } = this.config;
    const { join } = site.paths;
    const skipsClaude = variableRule(
      this.config,
      'OPENCODE_DISABLE_CLAUDE_CODE',
      'OPENCODE_DISABLE_CLAUDE_CODE_PROMPT',
    );
    const firstOf = (groups: string[][]): string[] => {
      for (const group of groups) {
        const there = group.filter((file) => !(skipsClaude && file.endsWith('CLAUDE.md')) && this.isThere(file));
        if (there.length > 0) return there;
      }
      return [];
    };
    const folders = readsProject(site, 1) ? foldersUp(site, this.places.root) : [];
    return [
      ...firstOf([[this.globalFile()], [join(site.environment.home, '.claude', 'CLAUDE.md')]]),
      ...firstOf(['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'].map((name) => folders.map((folder) => join(folder, name)))),
    ];
  }

  private foundBy2(): string[] {
    const { site } = this.config;
    const { home, platform } = site.environment;
    const top = isWithin(home, site.project, platform) ? home : (this.places.root ?? site.project);
    const folders = readsProject(site, 2) ? foldersUp(site, top) : [];
    return [this.globalFile(), ...folders.map((folder) => site.paths.join(folder, 'AGENTS.md'))];
  }

  /** For instructions, OPENCODE_CONFIG_DIR takes the global folder's place in release 1 too. */
  private globalFile(): string {
    return this.config.site.paths.join(globalFolder(this.config.site, 2), 'AGENTS.md');
  }

  private isThere(file: string): boolean {
    return this.places.counts(file) && this.files.read(file) !== undefined;
  }

  private namedBy(layer: Layer, written: string): DeclaredItem[] {
    const entry = this.places.expanded(layer, written);
    if (isUrl(entry)) return [fetchedItem(written, layer, 'instructions')];
    const remedy = `Take "${written}" out of "instructions" in ${layer.file}`;
    const matches = this.matchesOf(entry);
    if (matches)
      return matches.flatMap((file) => this.itemAt(file, `Named by "${written}" in "instructions".`, remedy));
    const summary =
      'Tare cannot tell which files this matches. It follows *, ?, ** and {a,b}, through 20,000 folders and up to 2,000 files.';
    return [{ name: written, summary, source: sourceOf(layer), text: null, fixed: `${NO_SETTING}. ${remedy}` }];
  }

  /** A relative pattern is tried in every folder up to the checkout's root. */
  private matchesOf(entry: string): string[] | null {
    const { site, major } = this.config;
    const { basename, dirname, isAbsolute, parse, sep } = site.paths;
    if (!entry.startsWith('~/') && !isAbsolute(entry)) {
      const top = this.places.root ?? (major === 2 ? site.project : undefined);
      const folders = readsProject(site, major) ? foldersUp(site, top) : [globalFolder(site, 2)];
      return filesMatching(site, folders, entry);
    }
    const path = this.places.resolve(site.project, entry);
    // Release 1 takes wildcards only in the last part of an absolute path.
    if (major === 1 || site.files.exists(dirname(path))) return filesMatching(site, [dirname(path)], basename(path));
    const { root } = parse(path);
    return filesMatching(site, [root], path.slice(root.length).replaceAll(sep, '/'));
  }

  private itemAt(file: string, summary: string, remedy: string): DeclaredItem[] {
    const read = this.places.counts(file) ? this.files.read(file) : undefined;
    if (!read) return [];
    const item = { name: file, summary, source: this.places.sourceAt(file), fixed: `${NO_SETTING}. ${remedy}` };
    if (read.text === null) return [{ ...item, text: null }];
    if (this.config.major === 2)
      return [{ ...item, text: `Instructions from: ${this.config.site.files.realPathOf(file)}\n${read.text}\n\n` }];
    return [{ ...item, text: read.text && `Instructions from: ${file}\n${read.text}\n` }];
  }
}

export const instructions = (config: Config, places: () => Places): ItemProvider => ({
  kind: 'instructions',
  list: (): ItemListing => new Instructions(config, places()).list(),
  offBy: (): Rule | null => removalOf(config, PLUGIN),
});
