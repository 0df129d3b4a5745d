import { formatCount, plural } from '../../../../shared/inventory/format.ts';
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { NO_ROOM } from '../../../../shared/inventory/items.ts';
import { firstBy, lazy } from '../../../base/collections.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { setting, sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { type KeySwitch, managedKey, offByKey } from '../../kit/items/key-switch.ts';
import { featuresOf, WORKFLOW_SKILL } from '../features.ts';
import { itemFilesOf } from '../holders.ts';
import type { ShippedSkill } from '../measured.ts';
import { loadedPlugins } from '../plugins.ts';
import { type ItemContext, onlyWith, parentOf, positiveSetting, scaled, withoutTool } from './context.ts';
import { offByFeature } from './feature-rule.ts';
import { keyCandidates } from './key-switch.ts';
import { budgetOf, cutFrom, type Line, widthOf } from './skill-budget.ts';
import { type SkillFile, skillFiles } from './skill-files.ts';

const LONGEST_DESCRIPTION = 1536;
const NO_BUNDLED = 'no-bundled-skills';

/** The first keeps the skill's slash command working. */
const keyOf = (name: string): KeySwitch => ({
  path: ['skillOverrides', name],
  on: 'on',
  off: ['user-invocable-only', 'off'],
});

interface Skill {
  item: DeclaredItem;
  /** Undefined for one that the listing leaves out. */
  line?: Line;
  /** Its line without the description. */
  short: string;
}

function ownSkill(skill: SkillFile, longest: number): Skill {
  const { name, label, description, plugin, onlyWhen, body } = skill;
  const said = description && description.length > longest ? `${description.slice(0, longest - 1)}…` : description;
  const [text, short] = [said === null ? null : `- ${label}: ${said}\n`, `- ${label}\n`];
  const item: DeclaredItem = {
    name,
    summary: description ?? '',
    source: sourceOf(skill),
    parent: parentOf(plugin),
    fixed: plugin && onlyWith(plugin),
    text,
    sent: onlyWhen && '',
    later: { when: onlyWhen ?? 'when it is used', text: body() },
  };
  return { item, short, line: text && !onlyWhen ? { name, whole: widthOf(text), least: widthOf(short) } : undefined };
}

function bundledSkill({ name, yields, breaks = 0, tokens, chars }: ShippedSkill, longest: number): Skill {
  const short = `- ${name}\n`;
  const text = scaled({ tokens, chars }, Math.min(1, (`- ${name}: \n`.length + longest) / chars));
  const whole = text.chars - breaks;
  const movesInto = name === WORKFLOW_SKILL ? 'Workflow' : undefined;
  return {
    item: {
      name,
      summary: 'Comes with Claude Code',
      source: null,
      text,
      later: { when: 'when it is used' },
      movesInto,
    },
    line: { name, whole, least: yields ? short.length : whole },
    short,
  };
}

function noteOn(lines: readonly Line[], budget: number, cut: number): string {
  const wanted = lines.reduce((sum, { whole }) => sum + whole, -1);
  const room = `${formatCount(budget)} characters`;
  if (cut === 0) return `The listing takes ${Math.round((100 * wanted) / budget)}% of the ${room} that it may have.`;
  return `The listing is over its ${room}, so it lists ${plural(cut, 'skill')} by name alone. Room that a switch frees goes to those first.`;
}

export function skillItems(context: ItemContext): ItemProvider {
  const { config, variables } = context;
  const files = itemFilesOf(config.site);
  const own = lazy(() => firstBy(skillFiles(config, files), ({ name }) => name));
  const features = lazy(() => featuresOf(config, variables));
  const isWithheld = (skill: ShippedSkill, feature: string): boolean =>
    features().has(feature) && !!skill.leavesWith?.includes(feature);

  /** The setting that has all bundled skills off, which no override undoes. */
  function bundleOffBy(name: string): Rule | null {
    const bundled = !own().has(name) && context.shipped(null).skills.find((skill) => skill.name === name);
    return bundled && isWithheld(bundled, NO_BUNDLED) ? offByFeature(context, NO_BUNDLED) : null;
  }
  const offBy = (name: string): Rule | null =>
    own().get(name)?.plugin ? null : (bundleOffBy(name) ?? offByKey(config, keyOf(name)));

  /** A person's own setting for it, which a plugin's skill does not heed. */
  function overridden(skill: Skill): Skill {
    const { item, line } = skill;
    if (item.parent) return skill;
    const fixed = managedKey(config, keyOf(item.name));
    if (!line || setting(config.settings, ...keyOf(item.name).path) !== 'name-only')
      return fixed ? { ...skill, item: { ...item, fixed } } : skill;
    const short = `- ${item.name}\n`;
    const { length } = short;
    const reduced = { ...item, fixed, sent: short, reduced: 'name only' };
    return { item: reduced, short, line: { name: item.name, whole: length, least: length } };
  }

  function list({ model, window }: Parameters<ItemProvider['list']>[0]): ItemListing {
    const shipped = context.shipped(model);
    const longest = positiveSetting(config, 'skillListingMaxDescChars') ?? LONGEST_DESCRIPTION;
    const bundled = shipped.skills.filter(
      (skill) => !own().has(skill.name) && !skill.leavesWith?.some((one) => one !== NO_BUNDLED && features().has(one)),
    );
    const skills = [
      ...[...own().values()].map((skill) => ownSkill(skill, longest)),
      ...bundled.map((skill) => bundledSkill(skill, longest)),
    ].map(overridden);
    const { problems } = files;
    const idle = withoutTool(context, 'Skill');
    if (idle) return { items: skills.map(({ item }) => ({ ...item, ...idle })), problems };

    const loaded = new Set(loadedPlugins(config).map(({ id }) => id));
    const isOn = ({ name, parent }: DeclaredItem): boolean => (parent ? loaded.has(parent.name) : !offBy(name));
    const lines = skills.flatMap(({ item, line }) => (line && isOn(item) ? [line] : []));
    const budget = budgetOf(context, model, window);
    const cut = cutFrom(context, lines, budget);
    return {
      items: skills.map(({ item, short }) => (cut.has(item.name) ? { ...item, sent: short, reduced: NO_ROOM } : item)),
      frame: lines.length > 0 ? shipped.text('skillsFrame') : undefined,
      note: lines.length > 0 ? noteOn(lines, budget, cut.size) : undefined,
      problems,
    };
  }

  return {
    kind: 'skill',
    list,
    offBy,
    candidates({ name, enabled }, editing): CandidateEdit[] | string {
      const all = enabled && bundleOffBy(name);
      if (all) return `${all.text} has all bundled skills off. Remove that, and switch them off one by one.`;
      return keyCandidates(config, keyOf(name), { enabled, isOn: !offBy(name) }, editing);
    },
  };
}
