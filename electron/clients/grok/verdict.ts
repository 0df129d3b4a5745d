import type { Rule, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Verdict } from '../kit/client.ts';
import { decidingLayer, setting } from '../kit/config/layers.ts';
import { namesIn } from '../kit/rules/rule-index.ts';
import { featureOf, stateOf } from './builtins.ts';
import { type Config, toolList } from './config.ts';
import type { Permissions } from './permissions.ts';

export const hiddenTools = ({ layers }: Config, server: string): ReadonlySet<string> =>
  namesIn(setting(layers, ...toolList(server)));

function switchOf(config: Config, { server, name }: ToolRef): { enabled: boolean; rule: Rule | null } {
  if (server === null) {
    const feature = featureOf(name);
    return feature ? stateOf(config, feature) : { enabled: true, rule: null };
  }
  const list = decidingLayer(config.layers, ...toolList(server));
  const enabled = !hiddenTools(config, server).has(name);
  const text = `disabled_mcp_tools.${server}${enabled ? '' : `: "${name}"`}`;
  return { enabled, rule: list ? { file: list.file, scope: list.scope, text } : null };
}

export function verdictOf(config: Config, permissions: Permissions, tool: ToolRef): Verdict {
  const { enabled, rule } = switchOf(config, tool);
  const onBy = enabled && rule?.scope !== 'user' ? rule : null;
  return { offBy: enabled ? null : rule, onBy, autonomy: permissions.autonomy(tool) };
}
