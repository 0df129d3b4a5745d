// Finds the skills that Codex would load, and reads each as it would.
import { load } from 'js-yaml';
import type { Problem, Source } from '../../../../shared/inventory/inventory.ts';
import { memoized } from '../../../base/collections.ts';
import { isObject, stringsOf, valueAt } from '../../../base/json.ts';
import type { Site } from '../../kit/client.ts';
import { isWithin } from '../../kit/config/folders.ts';
import { counts } from '../../kit/config/scopes.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { systemFolder } from '../locations.ts';
import { MANIFEST_FOLDERS, manifestIn, type Plugin } from '../plugins.ts';

const DEPTH = 6;
const MOST_FOLDERS = 2000;
const LONGEST_NAME = 64;

/** Codex turns a plugin's commands into skills when it installs the plugin, and keeps them here. */
const COMMANDS = '.codex-plugin/migrated-command-skills';

export interface SkillRoot {
  folder: string;
  scope: Source['scope'];
  plugin?: Plugin;
}

export interface SkillFile {
  name: string;
  /** Null where Tare has not read the file. */
  description: string | null;
  file: string;
  realPath: string;
  root: SkillRoot;
  /** The model is not told of it. */
  isManual: boolean;
  body(): string;
}

export function skillRootsOf({ paths, environment }: Site, plugin: Plugin): SkillRoot[] {
  const named = stringsOf([valueAt(plugin.manifest.value, 'skills')].flat())
    .filter((folder) => folder.startsWith('./'))
    .map((folder) => paths.resolve(plugin.root, folder))
    .filter((folder) => isWithin(plugin.root, folder, environment.platform));
  const folders = [paths.join(plugin.root, COMMANDS), ...(named.length ? named : [paths.join(plugin.root, 'skills')])];
  return folders.map((folder) => ({ folder, scope: 'plugin', plugin }));
}

/** A project's skills load whether Codex trusts it or not. */
function rootsOf({ site, home, folders }: Config, plugins: readonly Plugin[]): SkillRoot[] {
  const at = (scope: Source['scope'], ...parts: string[]): SkillRoot => ({
    folder: site.paths.join(...parts, 'skills'),
    scope,
  });
  const own = [at('user', home), at('user', site.environment.home, '.agents')];
  const shared = (name: string): SkillRoot[] =>
    folders
      .map((folder) => at('project', folder, name))
      .filter(({ folder }) => !own.some((root) => root.folder === folder));
  return [
    ...shared('.codex').reverse(),
    ...own,
    at('managed', systemFolder(site.environment)),
    ...plugins.flatMap((plugin) => skillRootsOf(site, plugin)),
    ...shared('.agents'),
  ].filter(({ scope }) => counts(site, scope));
}

const oneLine = (value: unknown): string =>
  isObject(value) || Array.isArray(value) ? '' : `${value ?? ''}`.replace(/\s+/g, ' ').trim();

class SkillReader {
  private readonly files: ItemFiles;

  /** A skill that lies anywhere in a plugin's folder takes that plugin's name. */
  private readonly prefixIn = memoized((folder: string): string => {
    const { basename, dirname, join } = this.site.paths;
    const hasOne = MANIFEST_FOLDERS.some((name) => this.site.files.exists(join(folder, name)));
    const manifest = hasOne && manifestIn(this.site, folder)?.value;
    if (manifest) return `${oneLine(valueAt(manifest, 'name')) || basename(folder)}:`;
    return dirname(folder) === folder ? '' : this.prefixIn(dirname(folder));
  });

  constructor(private readonly site: Site) {
    this.files = new ItemFiles(site);
  }

  get problems(): Problem[] {
    return this.files.problems;
  }

  /** It follows links to folders, and none to a file. */
  find({ folder }: SkillRoot): string[] {
    let folders = 0;
    const skips = (name: string): boolean => {
      const isHidden = name.startsWith('.');
      if (!isHidden) folders += 1;
      return isHidden;
    };
    const found = this.files.find(folder, { isWanted: (name) => name === 'SKILL.md', depth: DEPTH, skips });
    if (folders > MOST_FOLDERS && !this.problems.some(({ file }) => file === folder)) {
      const message =
        'Codex stops looking for skills after 2,000 folders, and Tare cannot tell which it has found by then. Move out what it does not need.';
      this.problems.push({ kind: 'notice', file: folder, message, hidesItems: true });
    }
    return found.filter((file) => this.site.files.isPlainFile(file));
  }

  read(file: string, realPath: string, root: SkillRoot): SkillFile[] {
    const { basename, dirname } = this.site.paths;
    const found = this.files.read(file);
    if (!found) return [];
    const own = oneLine(found.settings().name) || basename(dirname(realPath));
    const description = found.text === null ? null : oneLine(found.settings().description);
    const flaw = description === null ? undefined : this.flawOf(file, own, description);
    if (flaw) {
      this.problems.push({ kind: 'notice', file, message: `Codex skips this skill, as ${flaw}.` });
      return [];
    }
    const name = `${root.plugin ? `${root.plugin.name}:` : this.prefixIn(dirname(realPath))}${own}`;
    return [{ name, description, file, realPath, root, isManual: this.isManual(dirname(file)), body: found.body }];
  }

  private flawOf(file: string, name: string, description: string): string | undefined {
    const { encoding, hasStrayBytes } = this.site.files.text(file);
    if (encoding !== 'utf8' || hasStrayBytes) return 'it is not plain UTF-8. Save it so, with no byte order mark';
    if (!description) return 'it has no front matter that parses and holds a description. Mend that';
    return [...name].length > LONGEST_NAME ? `its name is over ${LONGEST_NAME} characters. Shorten it` : undefined;
  }

  private isManual(folder: string): boolean {
    const text = this.files.read(this.site.paths.join(folder, 'agents', 'openai.yaml'))?.text;
    try {
      return !!text && valueAt(load(text), 'policy', 'allow_implicit_invocation') === false;
    } catch {
      // Codex then goes without it too.
      return false;
    }
  }
}

/** A file that two folders lead to is loaded once. */
export function skillFiles(config: Config, plugins: readonly Plugin[]): { skills: SkillFile[]; problems: Problem[] } {
  const reader = new SkillReader(config.site);
  const taken = new Set<string>();
  const skills = rootsOf(config, plugins).flatMap((root) =>
    reader.find(root).flatMap((file) => {
      const realPath = config.site.files.realPathOf(file);
      if (taken.has(realPath)) return [];
      taken.add(realPath);
      return reader.read(file, realPath, root);
    }),
  );
  return { skills, problems: reader.problems };
}
