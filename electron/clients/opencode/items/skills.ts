import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import type { CandidateEdit, ItemProvider } from '../../kit/client.ts';
import { ruleOf } from '../../kit/config/layers.ts';
import type { ItemListing } from '../../kit/item-source.ts';
import type { Config } from '../config.ts';
import { policiesOn, startingCandidate } from '../policies.ts';
import type { Rules } from '../rules.ts';
import { NameRules, reachesFarEnough, unmatchable } from './name-rules.ts';
import type { Places } from './places.ts';
import { shipped } from './shipped.ts';
import { SkillFiles } from './skill-files.ts';

export function skills(config: Config, rules: Rules, places: () => Places): ItemProvider {
  const names = new NameRules(config, rules, 'skill');
  const found = lazy(() => new SkillFiles(config, places()).all());

  function offBy(name: string): Rule | null {
    const policy = policiesOn(config, name, 'skill.use').at(-1);
    return found().skills.get(name)?.unreadBy ?? (policy?.denies ? ruleOf(policy) : names.denialOf(name));
  }

  return {
    kind: 'skill',
    offBy,
    list(): ItemListing {
      const all = [...found().skills.values()];
      const lists = all.some(({ name, text, sent = text }) => sent !== '' && !offBy(name));
      return {
        items: all.map(({ unreadBy: _unreadBy, ...item }) => ({
          ...item,
          fixed: item.fixed ?? unmatchable(item.name),
        })),
        frame: names.denialOfAll() ? '' : shipped(config.major, lists ? 'aroundSkills' : 'noSkills'),
        problems: found().problems,
      };
    },
    candidates(change, context): CandidateEdit[] | string {
      const { name, enabled } = change;
      const rule = offBy(name);
      if (enabled) {
        const lifted = names.lifting(name, context);
        const { edits, touches = [] } = startingCandidate(config, name, 'skill.use');
        if (typeof lifted === 'string') return lifted;
        return lifted.map((one) => ({
          ...one,
          edits: [...edits, ...one.edits],
          touches: [...touches, ...(one.touches ?? [])],
        }));
      }
      if (rule && reachesFarEnough(rule, change, context)) return [{ edits: [] }];
      // A policy would take its slash command too, and release 1 passes over those.
      return names.denying(name, context).map(({ argument, ...candidate }) => ({
        ...candidate,
        argument: argument && { ...argument, mayRevive: true },
      }));
    },
  };
}
