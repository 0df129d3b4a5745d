import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { groupedBy, lazy } from '../../../base/collections.ts';
import { valueAt } from '../../../base/json.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { decidingLayer, sourceOf } from '../../kit/config/layers.ts';
import type { ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { namesIn } from '../../kit/rules/rule-index.ts';
import type { Config } from '../config.ts';
import { offListEdits } from '../off-list.ts';
import { isLoaded, type KnownPlugin } from '../plugins.ts';
import { obstacleTo, untrustedNote } from './places.ts';
import { shipped } from './shipped.ts';
import { cutsIn } from './skill-budget.ts';
import { type Skill, SkillFiles } from './skill-files.ts';

const DISABLED = ['skills', 'disabled'];
const NOTE =
  'Grok has one list of disabled skills for all your projects, and a skill in it loses its slash command too.';

const isRead = ({ unreadBy, plugin }: Skill): boolean => !unreadBy && (!plugin || isLoaded(plugin));

/** Commands too, which Grok lists as skills. `hasWorkflows`: their list opens the message that the skills stand in. */
export function skills(config: Config, plugins: () => KnownPlugin[], hasWorkflows: () => boolean): ItemProvider {
  const files = new ItemFiles(config.site);
  const all = lazy(() => new SkillFiles(config, files, plugins()).all());
  const namesakes = lazy(() => groupedBy([...all().values()].filter(isRead), ({ bareName }) => bareName));

  function offBy(name: string): Rule | null {
    const { bareName = name, unreadBy = null } = all().get(name) ?? {};
    const layer = decidingLayer(config.layers, ...DISABLED);
    const isDisabled = layer && namesIn(valueAt(layer.value, ...DISABLED)).has(bareName);
    return unreadBy ?? (isDisabled ? { ...sourceOf(layer), text: `skills.disabled: "${bareName}"` } : null);
  }

  return {
    kind: 'skill',
    offBy,
    list({ model, window }): ItemListing {
      const found = [...all().values()];
      const listed = found.filter((skill) => isRead(skill) && skill.item.sent !== '' && !offBy(skill.item.name));
      const cuts = cutsIn(
        listed.filter(({ item }) => item.text !== null),
        window,
      );
      return {
        items: found.map((skill) => ({ ...skill.item, ...cuts.get(skill) })),
        frame: listed.length > 0 ? shipped(config, model, hasWorkflows() ? 'aroundSkills' : 'aroundSkillsAlone') : '',
        note: untrustedNote(config),
        problems: files.problems,
      };
    },
    candidates(change, context): CandidateEdit[] | string {
      const bare = ({ name, enabled }: typeof change): { name: string; enabled: boolean } => ({
        name: all().get(name)?.bareName ?? name,
        enabled,
      });
      const moves = (): ReturnType<typeof bare>[] => context.items.filter(({ item }) => item === 'skill').map(bare);
      const edits = offListEdits(config, context, DISABLED, bare(change), moves);
      const group = (namesakes().get(bare(change).name) ?? []).map(({ item }) => item.name);
      const obstacle = edits.length > 0 && obstacleTo(change, context, DISABLED.join('.'), group);
      return obstacle || [{ edits, note: change.enabled ? undefined : NOTE }];
    },
  };
}
