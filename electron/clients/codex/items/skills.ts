import { formatCount, plural } from '../../../../shared/inventory/format.ts';
import type { Rule, Source } from '../../../../shared/inventory/inventory.ts';
import { CUT_TO_FIT, NO_ROOM } from '../../../../shared/inventory/items.ts';
import { groupedBy, lazy } from '../../../base/collections.ts';
import type { Size } from '../../../base/counters/counter.ts';
import { realPathOf } from '../../../files/config-files.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type Config, offByFlag } from '../config.ts';
import { DEFAULT_MODEL, modelOf, USUAL_WINDOW } from '../models.ts';
import type { Plugin } from '../plugins.ts';
import { type Shipped, shippedFor } from './shipped.ts';
import { type SkillFile, skillFiles } from './skill-files.ts';
import { type Entry, type Fitted, fitted, lineOf, type Placed } from './skill-listing.ts';
import { SkillRules } from './skill-rules.ts';

const LONGEST_DESCRIPTION = 1024;
const LARGEST_BUDGET = 10_000;

/** The listing's order, after the bundled skills. */
const RANKS: Partial<Record<Source['scope'], number>> = { managed: 1, project: 2, user: 3, plugin: 3 };

interface Skill extends Omit<SkillFile, 'body'> {
  body?(): string;
  /** Of a bundled skill's description, for which as many blanks stand. */
  size?: Size;
}

const rankOf = ({ size, root }: Skill): number => (size ? 0 : (RANKS[root.scope] ?? 0));
/** The table of aliases has the order in which Codex looks: a project's `.codex`, the user's folders, its own, the rest. */
function placeOf({ size, root }: Skill): number {
  if (size) return 1;
  return root.scope === 'user' || /\.codex.skills$/.test(root.folder) ? 0 : 2;
}
const compare = (one: string, other: string): number => Number(one > other) - Number(one < other);
const inOrder = (one: Skill, other: Skill): number =>
  rankOf(one) - rankOf(other) || compare(one.name, other.name) || compare(one.realPath, other.realPath);

function bundledSkills({ site, home }: Config, { skills }: Shipped): Skill[] {
  const root = { folder: site.paths.join(home, 'skills', '.system'), scope: 'user' } as const;
  return skills.map(({ name, ...size }) => {
    const file = site.paths.join(root.folder, name, 'SKILL.md');
    return { name, description: ' '.repeat(size.chars), size, file, realPath: realPathOf(file), root, isManual: false };
  });
}

function budgetOf({ layers }: Config, model: string | null): number {
  const stated = setting(layers, 'skills', 'max_context_tokens');
  if (typeof stated === 'number' && stated > 0) return Math.min(stated, LARGEST_BUDGET);
  return Math.max(1, Math.floor((modelOf(layers).resolve(model ?? DEFAULT_MODEL).window ?? USUAL_WINDOW) / 50));
}

function shortened(description: string): string {
  const characters = description.length > LONGEST_DESCRIPTION ? [...description] : [];
  return characters.length > LONGEST_DESCRIPTION
    ? `${characters.slice(0, LONGEST_DESCRIPTION - 3).join('')}...`
    : description;
}

function wordingOf({ name, size }: Skill, description: string, locator: string): (string | Size)[] {
  if (!size || !description) return [lineOf(name, description, locator)];
  const chars = description.length;
  return [lineOf(name, '', locator), { chars, tokens: Math.round((size.tokens * chars) / size.chars) }];
}

function noteOn({ placed, cost }: Fitted, entries: readonly Entry[], budget: number): string {
  const room = `${formatCount(4 * budget)} bytes`;
  const lost = placed.filter(({ kept }) => kept === null).length;
  const cut = placed.filter(({ kept }, at) => kept !== entries[at]?.description).length;
  if (cut === 0) return `The listing takes ${Math.round((100 * cost) / budget)}% of the ${room} that it may have.`;
  const loss = lost > 0 ? `leaves out ${plural(lost, 'skill')}` : `shortens ${plural(cut, 'description')}`;
  return `The listing is over its ${room}, so it ${loss}. Room that a switch frees goes to those first.`;
}

export function skillItems(config: Config, plugins: () => Plugin[]): ItemProvider {
  const { layers, site } = config;
  const found = lazy(() => skillFiles(config, plugins()));
  // Every model has the same bundled skills.
  const skills = lazy((): Skill[] => [...bundledSkills(config, shippedFor(null)), ...found().skills]);
  const byName = lazy(() => groupedBy(skills(), ({ name }) => name));
  const rules = lazy(() => new SkillRules(config));
  const bundleOffBy = ({ size }: Skill): Rule | null => (size ? offByFlag(layers, 'skills.bundled.enabled') : null);
  const ownOffBy = (skill: Skill): Rule | null => bundleOffBy(skill) ?? rules().offBy(skill);
  const isOn = (skill: Skill): boolean => !skill.root.plugin?.offBy && !ownOffBy(skill);
  const isDescribed = (): boolean => setting(layers, 'features', 'omit_skill_descriptions') === false;
  const descriptionOf = ({ description }: Skill): string => (isDescribed() ? shortened(description ?? '') : '');
  const slashed = (path: string): string => path.replaceAll(site.paths.sep, '/');

  /** The plugins that have one skill each share the alias of their marketplace. */
  function entriesOf(listed: readonly Skill[]): Entry[] {
    const byPlugin = groupedBy(listed, ({ root }) => root.plugin);
    return listed.map((skill) => {
      const { folder, plugin } = skill.root;
      const isAlone = plugin && byPlugin.get(plugin)?.length === 1;
      const aliased = isAlone ? site.paths.join(plugin.root, '..', '..') : folder;
      return {
        name: skill.name,
        description: descriptionOf(skill),
        path: slashed(skill.file),
        folder: slashed(aliased),
      };
    });
  }

  /** Codex lists every skill of one name, and one switch holds for them all. */
  function itemOf(all: readonly Skill[], places: ReadonlyMap<Skill, Placed>): DeclaredItem[] {
    const copies = all.some(isOn) ? all.filter(isOn) : all;
    const [first] = copies;
    if (!first) return [];
    const { name, size, root } = first;
    const lines = copies.map((skill) => {
      const whole = descriptionOf(skill);
      const unlisted = `r0${slashed(skill.file.slice(skill.root.folder.length))}`;
      const { locator = unlisted, kept = null } = places.get(skill) ?? {};
      const sent = kept === null ? [] : wordingOf(skill, kept, locator);
      return {
        text: wordingOf(skill, whole, locator),
        sent,
        isWhole: kept === whole,
        isCut: places.has(skill) && kept !== whole,
      };
    });
    const sent = lines.flatMap((line) => line.sent);
    const isManual = copies.every((skill) => skill.isManual);
    const isUnknown = copies.some(({ description }) => description === null);
    const item: DeclaredItem = {
      name,
      summary: size ? 'Comes with Codex' : (first.description ?? ''),
      source: size ? null : { file: first.file, scope: root.scope },
      parent: root.plugin && { kind: 'plugin', name: root.plugin.id },
      text: isUnknown ? null : lines.flatMap(({ text }) => text),
      later: { when: isManual ? 'when you name it' : 'when it is used', text: first.body?.() },
    };
    if (isManual) return [{ ...item, sent: '' }];
    if (offByFlag(layers, 'skills.include_instructions')) return [{ ...item, sent: '', reduced: 'no listing' }];
    if (isUnknown || !isOn(first) || lines.every(({ isWhole }) => isWhole)) return [item];
    const loss = sent.length > 0 ? CUT_TO_FIT : NO_ROOM;
    return [{ ...item, sent, reduced: lines.some(({ isCut }) => isCut) ? loss : undefined }];
  }

  function list({ model }: Parameters<ItemProvider['list']>[0]): ItemListing {
    const hasListing = !offByFlag(layers, 'skills.include_instructions');
    const listed = hasListing ? skills().filter((skill) => !skill.isManual && isOn(skill)) : [];
    const searched = entriesOf(listed.toSorted((one, other) => placeOf(one) - placeOf(other)));
    const entries = entriesOf(listed.sort(inOrder));
    const frames = shippedFor(model).frames[isDescribed() ? 'described' : 'bare'];
    const budget = budgetOf(config, model);
    const listing = fitted(entries, [...new Set(searched.map(({ folder }) => folder))], frames, budget);
    const places = new Map(listed.flatMap((skill, at) => listing.placed.slice(at, at + 1).map((one) => [skill, one])));
    return {
      items: [...byName().values()].flatMap((copies) => itemOf(copies, places)),
      ...(listed.length > 0 && {
        frame: [frames[listing.form], listing.table],
        note: noteOn(listing, entries, budget),
      }),
      problems: found().problems,
    };
  }

  return {
    kind: 'skill',
    list,
    offBy(name): Rule | null {
      const offBys = (byName().get(name) ?? []).map(ownOffBy);
      return offBys.every(Boolean) ? (offBys[0] ?? null) : null;
    },
    candidates(change, context): CandidateEdit[] | string {
      const copies = byName().get(change.name) ?? [];
      const [all] = change.enabled && copies.every(bundleOffBy) ? copies.map(bundleOffBy) : [];
      if (all) return `${all.text} has all bundled skills off. Remove that, and switch them off one by one.`;
      return rules().candidates(change, copies, context);
    },
  };
}
