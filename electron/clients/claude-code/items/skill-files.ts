// Finds skills and commands, which Claude Code lists as one.
import type { Source } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, isString, stringsOf, valueAt } from '../../../base/json.ts';
import type { Site } from '../../kit/client.ts';
import { isWithin } from '../../kit/config/folders.ts';
import type { ItemFile, ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { type Holder, holdersIn, holdersOf, markdownIn } from '../holders.ts';
import { knownPlugins, type Plugin } from '../plugins.ts';

const OWN_FILE = 'SKILL.md';
const LONGEST_FIRST_LINE = 100;

export interface SkillFile extends Source {
  name: string;
  plugin: Plugin | undefined;
  /** The name, and the other one that its front matter gives it. */
  label: string;
  /** Null for a file that Tare has not read. */
  description: string | null;
  /** Where the model is not told of it: when it loads. */
  onlyWhen: string | undefined;
  body(): string;
}

interface Found {
  holder: Holder;
  read: ItemFile;
  name: string;
  isCommand: boolean;
}

/** Anything else stays unspelt: YAML's references can make a small list endless. */
export const textIn = (value: unknown): string =>
  isString(value) || typeof value === 'number' || typeof value === 'boolean' ? String(value).trim() : '';

/** Whether its `paths` hold it back until a file of theirs is read. */
export function waitsForPaths(paths: unknown): boolean {
  const patterns = stringsOf([paths].flat()).flatMap((text) => text.split(','));
  return patterns.some((pattern) => !['', '**', '/**', '**/**'].includes(pattern.trim()));
}

function firstLineOf(body: string): string {
  const line =
    /\S.*/
      .exec(body)?.[0]
      .replace(/^#+\s+/, '')
      .trim() ?? '';
  return line.length > LONGEST_FIRST_LINE ? `${line.slice(0, LONGEST_FIRST_LINE - 3)}...` : line;
}

function skillOf({ holder: { scope, plugin }, read, name, isCommand }: Found): SkillFile {
  const settings = read.settings();
  const [described, when] = [textIn(settings.description), textIn(settings.when_to_use)];
  const description = described || firstLineOf(read.body()) || (isCommand ? 'Custom command' : 'Skill');
  const prefix = plugin ? `${plugin.name}:` : '';
  const named = isCommand ? '' : textIn(settings.name);
  const alias = named.startsWith(prefix) ? named.slice(prefix.length) : named;
  const isKept = textIn(settings['disable-model-invocation']) === 'true' || (plugin && !described && !when);
  const waits = !plugin && !isCommand && waitsForPaths(settings.paths);
  return {
    file: read.file,
    scope,
    name: prefix + name,
    plugin,
    label: alias && alias !== name ? `${prefix}${name} (${prefix}${alias})` : prefix + name,
    description: read.text === null ? null : `${description}${when && ` - ${when}`}`.replace(/[\t\r\n]+/g, ' '),
    onlyWhen:
      isKept && read.text !== null
        ? `when you type /${prefix}${name}`
        : waits
          ? 'when a matching file is read'
          : undefined,
    body: read.body,
  };
}

/** A folder that a plugin names may be one skill itself. */
function skillsIn({ paths, files: disk }: Site, files: ItemFiles, holder: Holder): Found[] {
  const { place, plugin } = holder;
  const names = disk.list(place);
  const folders = plugin && names.includes(OWN_FILE) ? [place] : names.map((name) => paths.join(place, name));
  return folders.flatMap((folder) => {
    const read = files.read(paths.join(folder, OWN_FILE));
    return read ? [{ holder, read, name: paths.basename(folder), isCommand: false }] : [];
  });
}

/** A folder among the commands that has a skill's file is that skill, and the rest of it is its material. */
function commandsIn(site: Site, files: ItemFiles, holder: Holder): Found[] {
  const { basename, dirname } = site.paths;
  const all = markdownIn(site, files, holder);
  const ofSkills = new Set(all.filter(({ file }) => basename(file) === OWN_FILE).map(({ file }) => dirname(file)));
  return all.flatMap(({ file, folders }) => {
    const isSkill = basename(file) === OWN_FILE;
    const read = isSkill || !ofSkills.has(dirname(file)) ? files.read(file) : undefined;
    const name = (isSkill && folders.length > 0 ? folders : [...folders, basename(file, '.md')]).join(':');
    return read ? [{ holder, read, name, isCommand: true }] : [];
  });
}

/** A manifest may name its commands one by one, each with a file or with its text. Those with a file come first. */
function commandsNamedBy({ paths, environment }: Site, files: ItemFiles, plugin: Plugin): Found[] {
  const holder: Holder = { place: plugin.root, scope: 'plugin', plugin };
  const named = entriesOf(valueAt(plugin.manifest, 'commands'));
  const isInline = ([, command]: [string, unknown]): number => Number(!valueAt(command, 'source'));
  return named
    .sort((one, other) => isInline(one) - isInline(other))
    .flatMap(([name, command]) => {
      const [source, text, description] = ['source', 'content', 'description'].map((key) =>
        textIn(valueAt(command, key)),
      );
      const file = paths.resolve(plugin.root, source ?? '');
      const inline: ItemFile = { file: plugin.file, text: text ?? '', settings: () => ({}), body: () => text ?? '' };
      const own = source ? isWithin(plugin.root, file, environment.platform) && files.read(file) : inline;
      if (!own) return [];
      const read = description ? { ...own, settings: () => ({ ...own.settings(), description }) } : own;
      return [{ holder, read, name, isCommand: true }];
    });
}

/** In the order of the listing, in which the first of a name wins. */
export function skillFiles(config: Config, files: ItemFiles): SkillFile[] {
  const { site } = config;
  const sorted = (found: Found[]): Found[] => found.sort((one, other) => one.name.localeCompare(other.name, 'en'));
  const userFirst = (holders: Holder[]): Holder[] => [
    ...holders.filter(({ scope }) => scope !== 'project'),
    ...holders.filter(({ scope }) => scope === 'project'),
  ];
  const plugins = knownPlugins(config);
  const ofPlugin = (plugin: Plugin): Found[] => {
    const found = holdersIn(site, plugin, 'skills').flatMap((holder) => sorted(skillsIn(site, files, holder)));
    // One among the skills has its own file listed as a plain skill.
    const read =
      found.length === 0 && !plugin.id.endsWith('@skills-dir')
        ? files.read(site.paths.join(plugin.root, OWN_FILE))
        : undefined;
    const holder: Holder = { place: plugin.root, scope: 'plugin', plugin };
    return read ? [{ holder, read, name: textIn(read.settings().name) || plugin.name, isCommand: false }] : found;
  };
  const found = [
    ...userFirst(holdersOf(config, 'skills')).flatMap((holder) => sorted(skillsIn(site, files, holder))),
    ...sorted(userFirst(holdersOf(config, 'commands')).flatMap((holder) => commandsIn(site, files, holder))),
    ...plugins.flatMap((plugin) => holdersIn(site, plugin, 'commands')).flatMap((one) => commandsIn(site, files, one)),
    ...plugins.flatMap((plugin) => commandsNamedBy(site, files, plugin)),
    ...plugins.flatMap(ofPlugin),
  ];
  return found.map(skillOf);
}
