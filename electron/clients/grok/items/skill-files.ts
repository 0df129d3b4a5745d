// Finds Grok's skills and commands.

import type { Rule, Source } from '../../../../shared/inventory/inventory.ts';
import { firstBy } from '../../../base/collections.ts';
import { isString, stringsOf, valueAt } from '../../../base/json.ts';
import { isWithin } from '../../kit/config/folders.ts';
import { frontMatterOf } from '../../kit/config/front-matter.ts';
import { setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { ItemFiles } from '../../kit/items/item-files.ts';
import { plainField } from '../../kit/items/plain-field.ts';
import type { Config } from '../config.ts';
import type { KnownPlugin } from '../plugins.ts';
import { type Compat, compatOff, expandHome, projectFolders, readUtf8, VENDORS } from './places.ts';
import { skillEntry } from './wording.ts';

const SKILL = 'SKILL.md';
const DEEPEST = 6;
const LONGEST_PARAGRAPH = 4096;

/** Grok passes over the skills that these clients ship, in their folders. */
const VENDORS_OWN = Object.entries({
  '.claude': 'pdf docx xlsx pptx skill-creator'.split(' '),
  '.cursor': 'shell canvas statusline babysit create-hook create-rule create-skill loop sdk'.split(' '),
});

interface Root {
  files: string[];
  scope: Source['scope'];
  compat?: Compat;
  plugin?: KnownPlugin;
}

export interface Skill {
  item: DeclaredItem;
  /** As the listing and `skills.disabled` have it. A plugin's skill may share it with others. */
  bareName: string;
  plugin?: KnownPlugin;
  unreadBy: Rule | null;
  /** Its entry, with this many bytes for its description. */
  cutTo(bytes: number): string;
}

const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

/** What stands in for a description: the first paragraph as plain text, or else the first heading. */
function firstParagraph(body: string): string {
  const blocks = body
    .slice(0, LONGEST_PARAGRAPH)
    .trim()
    .replace(/^#.*/gm, '\n$&\n')
    .split(/\n\s*\n/)
    .map((block) => block.trim());
  const block =
    blocks.find((one) => /^(?![#>|]|[-*] |\d+\. |```)\S/.test(one)) ?? blocks.find((one) => one.startsWith('#')) ?? '';
  return block
    .replace(/^#+|[*`]|\[(?=[^\]]*\]\()|\]\([^)]*\)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export class SkillFiles {
  constructor(
    private readonly config: Config,
    private readonly files: ItemFiles,
    private readonly plugins: KnownPlugin[],
  ) {}

  private skillsUnder(folder: string): string[] {
    return this.files.find(folder, { isWanted: (name) => name === SKILL, depth: DEEPEST });
  }

  private commandsIn(folder: string): string[] {
    return this.files.find(folder, { isWanted: (name) => name.endsWith('.md'), depth: 0 });
  }

  private rootsIn(grok: string, folder: string, scope: Source['scope']): Root[] {
    const { join } = this.config.site.paths;
    const root = (own: string, compat?: Compat): Root => {
      const skills = this.skillsUnder(join(own, 'skills')).filter((file) => file !== join(own, 'skills', SKILL));
      return { files: [...skills, ...this.commandsIn(join(own, 'commands'))], scope, compat };
    };
    return [
      root(grok),
      root(join(folder, '.agents')),
      ...VENDORS.map((vendor) => root(join(folder, `.${vendor}`), [vendor, 'skills'])),
    ];
  }

  private rootOf(plugin: KnownPlugin): Root {
    const { paths, environment } = this.config.site;
    const folders = (part: string): string[] =>
      stringsOf([valueAt(plugin.manifest, part) ?? part].flat())
        .map((folder) => paths.resolve(plugin.root, folder))
        .filter((folder) =>
          isWithin(
            this.config.site.files.realPathOf(plugin.root),
            this.config.site.files.realPathOf(folder),
            environment.platform,
          ),
        );
    const skills = folders('skills').flatMap((folder) => this.skillsUnder(folder));
    return {
      files: [...skills, ...folders('commands').flatMap((folder) => this.commandsIn(folder))],
      scope: 'plugin',
      plugin,
    };
  }

  private pathsAt(key: string): string[] {
    const { site, layers } = this.config;
    return stringsOf(setting(layers, 'skills', key)).map((path) =>
      site.paths.resolve(site.project, expandHome(this.config, path)),
    );
  }

  /** Strongest first. */
  private roots(): Root[] {
    const { site, locations } = this.config;
    const { basename, join } = site.paths;
    const listed = (): string[] =>
      [...this.pathsAt('paths'), join(locations.home, 'bundled', 'skills')].flatMap((path) =>
        basename(path) === SKILL ? [path] : this.skillsUnder(path),
      );
    const own = (): Root[] => [
      ...this.rootsIn(locations.home, site.environment.home, 'user'),
      { files: listed(), scope: 'user' },
    ];
    return [
      ...projectFolders(this.config).flatMap((folder) => this.rootsIn(join(folder, '.grok'), folder, 'project')),
      ...(counts(site, 'user') ? own() : []),
      ...this.plugins.map((plugin) => this.rootOf(plugin)),
    ];
  }

  /** `taken` are the names in its root so far. */
  private skillAt(file: string, { scope, compat, plugin }: Root, taken: Set<string>): Skill | undefined {
    const found = readUtf8(this.config, this.files, file);
    if (!found) return undefined;
    const { basename, dirname, sep } = this.config.site.paths;
    const header = found.hasMark ? {} : found.settings();
    const isBroken = !found.hasMark && Object.keys(header).length === 0;
    const field = (key: string): string =>
      String((isBroken ? plainField(frontMatterOf(found.text), key) : header[key]) ?? '').trim();
    const isSkill = basename(file) === SKILL;
    const byPlace = slugOf(isSkill ? basename(dirname(file)) : basename(file, '.md'));
    const written = plugin && isSkill ? '' : slugOf(field('name'));
    const bareName = written === '' || taken.has(written) ? byPlace : written;
    const isVendors = VENDORS_OWN.some(([top, names]) => names.includes(bareName) && file.split(sep).includes(top));
    if (bareName === '' || isVendors) return undefined;
    taken.add(bareName);

    const whenToUse = field('when-to-use') || field('when_to_use');
    const description = field('description') || firstParagraph(found.body()) || bareName;
    const reduced =
      found.text === null
        ? undefined
        : [
            field('disable-model-invocation') === 'true' && 'only by its command',
            field('paths') !== '' && 'only with a matching file',
            plugin && field('description') + whenToUse === '' && 'no description',
          ].find(isString);
    const cutTo = (bytes?: number): string => skillEntry(bareName, description, whenToUse, file, bytes);
    const item: DeclaredItem = {
      name: plugin ? `${plugin.name}:${bareName}` : bareName,
      summary: description,
      source: { file, scope },
      parent: plugin && { kind: 'plugin', name: plugin.name },
      text: found.text === null ? null : cutTo(),
      later: { when: 'when it is used', text: found.body() },
      ...(reduced && { sent: '', reduced }),
    };
    return { item, bareName, plugin, cutTo, unreadBy: compatOff(this.config, compat) };
  }

  /** By item name. Of two with one name or one file, the first that Grok reads counts. */
  all(): Map<string, Skill> {
    const { platform } = this.config.site.environment;
    const ignored = this.pathsAt('ignore').map((path) => this.config.site.files.realPathOf(path));
    const found = this.roots().flatMap((root) => {
      const [taken, real] = [new Set<string>(), new Set<string>()];
      return root.files.flatMap((file) => {
        const path = this.config.site.files.realPathOf(file);
        if (real.has(path) || (!root.plugin && ignored.some((folder) => isWithin(folder, path, platform)))) return [];
        real.add(path);
        return this.skillAt(file, root, taken) ?? [];
      });
    });
    return firstBy([...found.filter(({ unreadBy }) => !unreadBy), ...found], ({ item }) => item.name);
  }
}
