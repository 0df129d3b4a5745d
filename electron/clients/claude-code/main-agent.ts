// The `agent` setting makes an agent's file the main session, with its tools, servers and model.

import type { Source } from '../../../shared/inventory/inventory.ts';
import { entriesOf, isString, itemsOf, valueAt } from '../../base/json.ts';
import { checkoutOf } from '../kit/config/folders.ts';
import { decidingLayer, type Layer } from '../kit/config/layers.ts';
import { type AgentFile, agentFiles, toolsIn } from './agent-files.ts';
import { EDITING } from './builtins.ts';
import { type Config, hasTrust, isTrusted } from './config.ts';
import { itemFilesOf } from './holders.ts';
import { localSettingsIn } from './locations.ts';
import { loadedPlugins } from './plugins.ts';

export interface MainAgent {
  name: string;
  /** It replaces most of the system prompt, unless it is empty. Null: unknown. */
  prompt: string | null;
  /** An agent's file is read and never written. */
  source: Source;
  ofProject: boolean;
  /** Undefined gives it every tool. */
  tools: string[] | undefined;
  disallowed: string[];
  /** Those that it defines itself. They take the place of others of the same name. */
  servers: [string, unknown][];
  model: string | undefined;
}

/** Without the arguments that a name may have after it. */
const namesIn = (value: unknown): string[] => toolsIn(value).map((tool) => tool.replace(/\(.*/s, ''));

function agentIn(config: Config, agent: Pick<AgentFile, 'file' | 'name' | 'settings' | 'scope' | 'prompt'>): MainAgent {
  const { file, name, settings, scope } = agent;
  const tools = namesIn(settings.tools);
  const hasServers = scope !== 'plugin' && (scope !== 'project' || isTrusted(config));
  return {
    name,
    prompt: agent.prompt(),
    source: { file, scope: 'plugin' },
    ofProject: scope === 'project',
    tools: settings.tools === undefined || tools.includes('*') ? undefined : tools,
    disallowed: namesIn(settings.disallowedTools),
    servers: hasServers ? itemsOf(settings.mcpServers).flatMap(entriesOf) : [],
    model: isString(settings.model) && settings.model !== 'inherit' ? settings.model : undefined,
  };
}

/** Trust in a worktree alone does not let its main checkout's local settings choose the agent. */
function choosingLayers(config: Config): Layer[] {
  const { site, settings, state, locations } = config;
  const checkout = checkoutOf(site);
  const onlyHere =
    checkout?.linked && !hasTrust(config) && valueAt(state, 'projects', checkout.root, 'hasTrustDialogAccepted');
  return onlyHere ? settings.filter(({ file }) => file !== localSettingsIn(site, locations.projectKey)) : settings;
}

/** Undefined where the usual agent starts, as it does when the name is unknown. */
export function mainAgentOf(config: Config): MainAgent | undefined {
  const { site } = config;
  const layer = decidingLayer(choosingLayers(config), 'agent');
  const name = valueAt(layer?.value, 'agent');
  if (!layer) return undefined;
  const agent = agentFiles(config, itemFilesOf(site), loadedPlugins(config)).find((found) =>
    [found.name, found.settings.name].includes(name),
  );
  if (agent) return agentIn(config, agent);
  if (name !== 'Explore' && name !== 'Plan') return undefined;
  const settings = { disallowedTools: ['Agent', ...EDITING] };
  return agentIn(config, { file: layer.file, name, settings, scope: 'plugin', prompt: () => null });
}
