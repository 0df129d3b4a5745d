import type { Rule, ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import { entriesOf, isString, itemsOf, valueAt } from '../../base/json.ts';
import type { NamingRule, RulesOnTool } from '../kit/client.ts';
import { globIndex } from '../kit/rules/rule-index.ts';
import { holdsAgents } from './agent-files.ts';
import type { Config } from './config.ts';
import { globalFolder } from './locations.ts';
import { PLUGIN_KEYS } from './own-plugins.ts';
import { type PermissionRule, type Rules, ruleName, rulesUnder } from './rules.ts';

const AGENT_KEYS = ['agent', 'agents', 'mode'];

function everyAgentsRules({ major, layers }: Config): PermissionRule[] {
  return layers.flatMap((layer) =>
    AGENT_KEYS.flatMap((key) =>
      entriesOf(valueAt(layer.value, key)).flatMap(([agent]) => rulesUnder(layer, major, [key, agent])),
    ),
  );
}

/** Where a plugin is loaded, if anywhere. It is OpenCode's only kind of hook, and has no matcher. */
function pluginOf({ site, major, layers, sources }: Config): string | undefined {
  const { dirname, join } = site.paths;
  // In release 2 a leading minus takes one away.
  const loads = (item: unknown): boolean => !(isString(item) && item.startsWith('-'));
  const listing = layers.find(({ value }) => PLUGIN_KEYS.some((key) => itemsOf(valueAt(value, key)).some(loads)));
  const holders = sources.map(({ file }) => dirname(file)).filter((folder) => holdsAgents(site, folder));
  const folders = [...new Set([globalFolder(site, major), ...holders])].flatMap((holder) =>
    PLUGIN_KEYS.map((key) => join(holder, key)),
  );
  return listing?.file ?? folders.find((folder) => site.files.list(folder).some((name) => !name.startsWith('.')));
}

function unseenIn(config: Config): string | undefined {
  const plugin = pluginOf(config);
  const [closed] = config.site.files.unlisted;
  if (plugin !== undefined) return `a plugin in ${plugin} may go by any tool's name`;
  return closed && `${closed} cannot be read as it stands`;
}

export function namingOf(config: Config, rules: Rules): RulesOnTool {
  const ofAgents = lazy(() => globIndex(everyAgentsRules(config), ({ name }) => name));
  const idOf = ({ file, text }: Rule): string => `${file} ${text}`;
  const rulesOn = (tool: ToolRef): NamingRule[] => {
    const name = ruleName(tool);
    const general = rules.matching(name).filter(({ path }) => !AGENT_KEYS.includes(path[0] ?? ''));
    const isOff = rules.verdict(tool).offBy !== null;
    // A deny that the main agent's own rule overrides still holds for the others.
    const naming = general.filter(({ effect, pattern }) => !(isOff && effect === 'deny' && pattern === '*'));
    const othersHaveIt = general.at(-1)?.effect !== 'deny';
    return [
      ...naming.map((rule) => ({ id: idOf(rule) })),
      ...rules.policies
        .on(tool, name)
        .map((policy) => ({ id: idOf(policy), spellsOut: policy.pattern === `${name}:*` })),
      ...ofAgents()(name).map((rule) => ({
        id: idOf(rule),
        spellsOut: rule.name === name,
        givesToAgent: rule.path[1] === rules.agent ? othersHaveIt : rule.effect !== 'deny',
      })),
    ];
  };
  return { rulesOn, rulesUnseen: lazy(() => unseenIn(config)) };
}
