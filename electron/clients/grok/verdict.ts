import type { Rule, ToolRef } from '../../../shared/inventory.ts';
import { stringsOf } from '../../json.ts';
import type { Verdict } from '../client.ts';
import { featureOf, stateOf } from './builtins.ts';
import { type Config, setting, toolList } from './config.ts';
import type { Permissions } from './permissions.ts';

export const hiddenTools = (config: Config, server: string): string[] =>
  stringsOf(setting(config, ...toolList(server))?.value);

function switchOf(config: Config, { server, name }: ToolRef): { enabled: boolean; rule: Rule | null } {
  if (server === null) {
    const feature = featureOf(name);
    return feature ? stateOf(config, feature) : { enabled: true, rule: null };
  }
  const list = setting(config, ...toolList(server));
  const enabled = !stringsOf(list?.value).includes(name);
  const text = `disabled_mcp_tools.${server}${enabled ? '' : `: "${name}"`}`;
  return { enabled, rule: list ? { file: list.file, scope: list.scope, text } : null };
}

export function verdictOf(config: Config, permissions: Permissions, tool: ToolRef): Verdict {
  const { enabled, rule } = switchOf(config, tool);
  const onBy = enabled && rule?.scope !== 'user' ? rule : null;
  return { offBy: enabled ? null : rule, onBy, autonomy: permissions.autonomy(tool) };
}
