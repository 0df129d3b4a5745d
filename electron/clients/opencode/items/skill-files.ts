// Finds skills as each release does.
import type { Problem, Rule } from '../../../../shared/inventory/inventory.ts';
import { isString, type JsonObject, stringsOf, valueAt } from '../../../base/json.ts';
import { foldersUp } from '../../kit/config/folders.ts';
import { decidingLayer, type Layer } from '../../kit/config/layers.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import { type ItemFile, ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { readsProject } from '../locations.ts';
import { removalOf } from '../own-plugins.ts';
import { variableRule } from '../settings.ts';
import { fetchedItem, isUrl, type Places } from './places.ts';
import { shippedItems } from './shipped.ts';

export interface Skill extends DeclaredItem {
  /** What keeps OpenCode from looking where it lies. */
  unreadBy: Rule | null;
}

interface Folder {
  path: string;
  unreadBy: Rule | null;
  /** Release 1 looks into hidden folders only below `.claude` and `.agents`. */
  withHidden?: boolean;
}

const FILE = 'SKILL.md';
const SKIPPED_BY_2 = ['node_modules', 'venv', '__pycache__'];
const DEEPEST_IN_2 = 6;

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };
const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&${ENTITIES[character]};`);

/** One entry of a list in the system prompt. */
export const entryOf = (tag: string, fields: Record<string, string>): string =>
  `  <${tag}>\n${Object.entries(fields)
    .map(([key, value]) => `    <${key}>${value}</${key}>\n`)
    .join('')}  </${tag}>\n`;

function flagOf(value: unknown): boolean | undefined {
  const word = typeof value === 'object' ? '' : String(value).trim();
  if (/^(?:true|yes|on|1)$/i.test(word)) return true;
  return /^(?:false|no|off|0)$/i.test(word) ? false : undefined;
}

const isOnlyForPeople = (settings: JsonObject): boolean =>
  !(flagOf(valueAt(settings.metadata, 'opencode/autoinvoke')) ?? !flagOf(settings['disable-model-invocation']));

export class SkillFiles {
  private readonly files: ItemFiles;
  private readonly flaws: Problem[] = [];

  constructor(
    private readonly config: Config,
    private readonly places: Places,
  ) {
    this.files = new ItemFiles(config.site);
  }

  /** Of those with one name, the last that OpenCode reads. */
  all(): { skills: Map<string, Skill>; problems: Problem[] } {
    const { config, places } = this;
    const { join } = config.site.paths;
    const unreadBy = removalOf(config, 'opencode.config.skill');
    const named = this.named();
    const own = [
      ...places.configFolders().flatMap((folder) => [join(folder, 'skill'), join(folder, 'skills')]),
      ...named.flatMap(({ entry }) => (isUrl(entry) ? [] : [places.resolve(config.site.project, entry)])),
    ];
    const folders = [...this.borrowedFolders(), ...own.map((path) => ({ path, unreadBy }))];
    const found: Skill[] = [
      ...[...shippedItems(config.major, 'skill')].map(([name, text]) => ({
        name,
        summary: 'Comes with OpenCode.',
        source: null,
        text,
        unreadBy: removalOf(config, 'opencode.skill'),
      })),
      ...folders.filter(({ path }) => places.counts(path)).flatMap((folder) => this.skillsIn(folder)),
      ...named
        .filter(({ entry }) => isUrl(entry))
        .map(({ written, layer }) => ({ ...fetchedItem(written, layer, 'skills'), unreadBy })),
    ];
    const skills = new Map<string, Skill>();
    for (const skill of found)
      if (!skill.unreadBy || skills.get(skill.name)?.unreadBy !== null) skills.set(skill.name, skill);
    return { skills, problems: [...this.files.problems, ...this.flaws] };
  }

  /** The folders and URLs in the `skills` key. In release 1 a later file's list replaces an earlier one's. */
  private named(): { layer: Layer; written: string; entry: string }[] {
    const { major, layers } = this.config;
    const paths = [['skills'], ['skills', 'paths'], ['skills', 'urls']];
    return layers.flatMap((layer) =>
      paths
        .filter((path) => major === 2 || decidingLayer(layers, ...path) === layer)
        .flatMap((path) => stringsOf(valueAt(layer.value, ...path)))
        .map((written) => ({ layer, written, entry: this.places.expanded(layer, written) })),
    );
  }

  /** Those of other clients. */
  private borrowedFolders(): Folder[] {
    const { config } = this;
    const { site, major } = config;
    const upward = foldersUp(site, major === 1 ? this.places.root : undefined);
    const inProject = major === 1 ? upward : readsProject(site, 2) ? upward.toReversed() : [];
    const holders = [...new Set([site.environment.home, ...inProject])];
    const folderOf = (holder: string, name: string): Folder => {
      const ofClaude =
        name === '.claude' ? ['OPENCODE_DISABLE_CLAUDE_CODE', 'OPENCODE_DISABLE_CLAUDE_CODE_SKILLS'] : [];
      const unreadBy =
        major === 1
          ? variableRule(config, 'OPENCODE_DISABLE_EXTERNAL_SKILLS', ...ofClaude)
          : removalOf(config, 'opencode.config.compatibility');
      return { path: site.paths.join(holder, name, 'skills'), unreadBy, withHidden: true };
    };
    const names = ['.claude', '.agents'];
    return major === 1
      ? holders.flatMap((holder) => names.map((name) => folderOf(holder, name)))
      : names.flatMap((name) => holders.map((holder) => folderOf(holder, name)));
  }

  private skillsIn(folder: Folder): Skill[] {
    return this.filesIn(folder).flatMap((file) => {
      const read = this.files.read(file);
      const item = read && this.itemOf(read, folder.path);
      return item ? [{ ...item, unreadBy: folder.unreadBy }] : [];
    });
  }

  private filesIn({ path, withHidden }: Folder): string[] {
    const { site, major } = this.config;
    const isWanted = (name: string): boolean => name === FILE;
    const isHidden = (name: string): boolean => name.startsWith('.');
    if (major === 1)
      return this.files.find(path, { isWanted, depth: Infinity, skips: withHidden ? undefined : isHidden });
    const loose = this.files.find(path, { isWanted: (name) => name.endsWith('.md') && !isHidden(name), depth: 0 });
    const itself = site.paths.join(path, FILE);
    if (loose.includes(itself)) return [itself];
    const skips = (name: string): boolean => isHidden(name) || SKIPPED_BY_2.includes(name);
    return [...loose, ...this.files.find(path, { isWanted, depth: DEEPEST_IN_2, skips, stopsAtFind: true })].sort();
  }

  private itemOf(read: ItemFile, top: string): DeclaredItem | undefined {
    const { major, site } = this.config;
    const { basename, dirname } = site.paths;
    const { file } = read;
    const id = dirname(file) === top && basename(file) !== FILE ? basename(file, '.md') : basename(dirname(file));
    const source = this.places.sourceAt(file);
    if (read.text === null) return { name: id, summary: '', source, text: null };
    const settings = read.settings();
    const { name = major === 2 ? id : undefined, description } = settings;
    if (!isString(name) || !(description === undefined || isString(description))) {
      const message = 'OpenCode skips this skill. Give its front matter a "name" and a "description", both as text.';
      this.flaws.push({ kind: 'notice', file, message });
      return undefined;
    }
    const later = { when: 'when the skill is used', text: read.body() };
    const item = { name: major === 1 ? name : id, summary: description ?? '', source, later };
    if (description === undefined)
      return { ...item, text: '', reduced: 'no description', fixed: 'OpenCode lists no skill without a description' };
    if (major === 1) return { ...item, text: entryOf('skill', { name, description, location: escaped(file) }) };
    const text = entryOf('skill', { id, name, description });
    if (!isOnlyForPeople(settings)) return { ...item, text };
    return {
      ...item,
      text,
      sent: '',
      reduced: 'only when you call it',
      fixed: 'Its own file keeps it out of the request',
    };
  }
}
