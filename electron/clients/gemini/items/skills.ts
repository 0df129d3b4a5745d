import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { isString } from '../../../base/json.ts';
import type { CandidateEdit, EditContext, FileEdit, ItemProvider } from '../../kit/client.ts';
import { frontMatterOf } from '../../kit/config/front-matter.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { offByKey } from '../../kit/items/key-switch.ts';
import { plainField } from '../../kit/items/plain-field.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { ruleIndex } from '../../kit/rules/rule-index.ts';
import { type Config, settingsFile, unionAt } from '../config.ts';
import { flagAt } from './key-switch.ts';
import { inExtensions, inHome, inProject, type Place } from './places.ts';
import { shipped, shippedNames } from './shipped.ts';
import { skillEntry, skillInTool } from './wording.ts';

const DISABLED = ['skills', 'disabled'];
const ALL = flagAt('skills', 'enabled');
export const LOADER = 'activate_skill';

/** Null for one that Gemini CLI ships. */
type Found = (DeclaredItem & { text: string | null }) | null;

export class Skills implements ItemProvider {
  readonly kind = 'skill';
  private readonly files: ItemFiles;
  private readonly disabling = lazy(() => ruleIndex(unionAt(this.config, DISABLED), ({ name }) => name.toLowerCase()));

  /** Of two with one name the later counts. */
  private readonly all = lazy((): Map<string, Found> => {
    const { config } = this;
    const read = (places: Place[]): [string, Found][] => places.flatMap((place) => this.foundIn(place));
    const own = [inHome, inProject].flatMap((at) => ['.gemini', '.agents'].flatMap((top) => at(config, top, 'skills')));
    return new Map([
      ...read(inExtensions(config, 'off', 'skills')),
      ...shippedNames('skill').map((name): [string, Found] => [name, null]),
      ...read([...inExtensions(config, 'on', 'skills'), ...own]),
    ]);
  });

  /** The names that the request has. */
  readonly sent = lazy((): string[] => {
    const isLoaded = (found: Found): boolean =>
      !found?.parent || this.config.extensions.some(({ name }) => name === found.parent?.name);
    return [...this.all()].filter(([name, found]) => isLoaded(found) && !this.offBy(name)).map(([name]) => name);
  });

  constructor(
    private readonly config: Config,
    private readonly hasLoader: () => boolean,
  ) {
    this.files = new ItemFiles(config.site);
  }

  private foundIn({ folder, scope, parent }: Place): [string, Found][] {
    const { basename, dirname, join } = this.config.site.paths;
    const inside = this.config.site.files.list(folder).filter((name) => !/^\.|^node_modules$/.test(name));
    return ['', ...inside].flatMap((own): [string, Found][] => {
      const skill = this.files.read(join(folder, own, 'SKILL.md'));
      if (!skill) return [];
      const { file, text } = skill;
      const common = { source: { file, scope }, parent };
      const unread = basename(dirname(file));
      if (text === null) return [[unread, { ...common, name: unread, summary: '', text }]];
      const [written, description] = ['name', 'description'].map((key) => {
        const value = skill.settings()[key];
        return isString(value) ? value : plainField(frontMatterOf(text), key);
      });
      if (written === undefined || description === undefined) return [];
      const name = written.replace(/[:\\/<>*?"|]/g, '-');
      const later = { when: 'when it is used', text: skill.body() };
      return [[name, { ...common, name, summary: description, text: skillEntry(name, description, file), later }]];
    });
  }

  list({ model }: { model: string | null }): ItemListing {
    const hasLoader = this.hasLoader();
    const items = [...this.all()].map(([name, found]): DeclaredItem => {
      const item = found ?? {
        name,
        summary: 'Comes with Gemini CLI',
        source: null,
        text: shipped(model, `skill:${name}`),
      };
      if (!hasLoader) return item;
      const names = skillInTool(name);
      return item.text === null
        ? item
        : { ...item, text: [item.text, ...names], inTool: { name: LOADER, text: names } };
    });
    return {
      items,
      frame: this.sent().length > 0 ? shipped(model, 'aroundSkills') : '',
      problems: this.files.problems,
    };
  }

  private offForAll(): Rule | null {
    return offByKey({ settings: this.config.layers }, ALL);
  }

  offBy(name: string): Rule | null {
    const [rule] = this.disabling()(name.toLowerCase());
    return this.offForAll() ?? (rule ? ruleOf(rule) : null);
  }

  candidates({ name, enabled }: ItemChange, { scope }: EditContext): CandidateEdit[] | string {
    const rules = this.disabling()(name.toLowerCase());
    if (!enabled) {
      if (rules.some((rule) => rule.scope === scope || rule.scope === 'managed')) return [{ edits: [] }];
      return [{ edits: [{ file: settingsFile(this.config, scope), op: 'add', path: DISABLED, value: name }] }];
    }
    const all = this.offForAll();
    if (all) return `${all.text} in ${all.file} has every skill off. Remove that first.`;
    const touches = rules.filter(isEditable);
    return [
      {
        edits: touches.map(({ file, path, written }): FileEdit => ({ file, op: 'drop', path, value: written })),
        touches,
      },
    ];
  }
}
