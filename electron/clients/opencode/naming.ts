import type { ToolRef } from '../../../shared/inventory.ts';
import { lazy } from '../../collections.ts';
import { entriesOf, valueAt } from '../../json.ts';
import type { NamingRule } from '../client.ts';
import { globIndex } from '../rule-index.ts';
import type { Config } from './config.ts';
import { type PermissionRule, type Rules, ruleName, rulesUnder } from './rules.ts';

const AGENT_KEYS = ['agent', 'agents', 'mode'];

function everyAgentsRules({ major, layers }: Config): PermissionRule[] {
  return layers.flatMap((layer) =>
    AGENT_KEYS.flatMap((key) =>
      entriesOf(valueAt(layer.value, key)).flatMap(([agent]) => rulesUnder(layer, major, [key, agent])),
    ),
  );
}

export function namingRules(config: Config, rules: Rules): (tool: ToolRef) => NamingRule[] {
  const ofAgents = lazy(() => globIndex(everyAgentsRules(config), ({ name }) => name));
  const idOf = ({ file, text }: PermissionRule): string => `${file} ${text}`;
  return (tool) => {
    const name = ruleName(tool);
    const general = rules.matching(name).filter(({ path }) => !AGENT_KEYS.includes(path[0] ?? ''));
    const isOff = rules.verdict(tool).offBy !== null;
    // A deny that the main agent's own rule overrides still holds for the others.
    const naming = general.filter(({ effect, pattern }) => !(isOff && effect === 'deny' && pattern === '*'));
    const othersHaveIt = general.at(-1)?.effect !== 'deny';
    return [
      ...naming.map((rule) => ({ id: idOf(rule) })),
      ...ofAgents()(name).map((rule) => ({
        id: idOf(rule),
        givesToAgent: rule.path[1] === rules.agent ? othersHaveIt : rule.effect !== 'deny',
      })),
    ];
  };
}
