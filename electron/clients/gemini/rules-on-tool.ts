import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import { valueAt } from '../../base/json.ts';
import type { NamingRule, RulesOnTool } from '../kit/client.ts';
import { mentionsIn } from '../kit/rules/mentions.ts';
import { RuleFiles, stringsIn } from '../kit/rules/rule-files.ts';
import { ruleIndex } from '../kit/rules/rule-index.ts';
import type { Config } from './config.ts';
import { applies, namesFor, type Policy, readPolicies } from './policies.ts';
import type { Rules } from './rules.ts';
import type { GeminiServer } from './servers.ts';
import { wireName } from './wire.ts';

function ruleFilesOf({ site, locations, layers, extensions }: Config): RuleFiles {
  const { dirname, join } = site.paths;
  const found = new RuleFiles(site);
  for (const layer of layers) {
    found.addSettings(layer);
    found.texts.push(...stringsIn(valueAt(layer.value, 'agents')));
  }
  const added = extensions.map(({ policies }) => dirname(policies));
  for (const folder of added) found.addHookFile(join(folder, 'hooks', 'hooks.json'));
  for (const folder of [dirname(locations.userSettings), dirname(locations.projectSettings), ...added])
    found.addHeaders(join(folder, 'agents'));
  return found;
}

export function namingOf(config: Config, servers: readonly GeminiServer[], rules: Rules): RulesOnTool {
  const mentions = mentionsIn(
    () => ruleFilesOf(config),
    (tool) => ({ own: [wireName(tool), `${tool.server}__${tool.name}`] }),
  );
  const policies = lazy(() =>
    ruleIndex(readPolicies({ ...config, problems: [] }, servers, null), ({ toolName }) => toolName),
  );
  const rulesOn = (tool: ToolRef): NamingRule[] => {
    const isOff = rules.verdict(tool).offBy !== null;
    const naming = policies()(...namesFor(tool)).filter(
      (policy) => applies(policy, tool) && !(isOff && policy.decision === 'deny'),
    );
    // One that goes by a tool's hints or arguments would judge a wrapper by others, so it tells every tool apart.
    const idOf = ({ file, text, annotations, narrow }: Policy): string =>
      `${file} ${text} ${annotations || narrow ? tool.name : ''}`;
    return [
      ...naming.map((policy) => ({ id: idOf(policy), spellsOut: policy.toolName === wireName(tool) })),
      ...mentions.rulesOn(tool),
    ];
  };
  return { ...mentions, rulesOn };
}
