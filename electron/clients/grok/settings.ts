// The settings and variables that change what Grok sends, beside its servers and the features that Tare switches.
import type { Unmodelled } from '../kit/config/unmodelled.ts';
import { type Variations, variationsIn } from '../kit/pricing/effects.ts';
import { type Config, flag } from './config.ts';

export const VARIATIONS: Variations = {
  'features.active_agent_messages': true,
  'features.backend_tools': false,
  'toolset.bash.auto_background_on_timeout': false,
  'toolset.file_toolset': 'hashline',
};

/** The variables that override some of them. */
export const OVERRIDES: Readonly<Record<string, string>> = {
  'features.active_agent_messages': 'GROK_ACTIVE_AGENT_MESSAGES',
  'features.backend_tools': 'GROK_BACKEND_SEARCH',
};

/** The names of the measured effects that hold. */
export function effectsIn(config: Config): string[] {
  const written = variationsIn(config.layers, VARIATIONS);
  const holds = (key: string): boolean =>
    OVERRIDES[key] ? flag(config, key.split('.'), OVERRIDES[key])?.value === VARIATIONS[key] : written.includes(key);
  const keys = Object.keys(VARIATIONS).filter(holds);
  return config.site.session === 'interactive' ? ['interactive', ...keys] : keys;
}

export const UNMODELLED: readonly Unmodelled[] = [
  {
    keys: 'agent.name agent.definition models.agent_type model.*.agent_type',
    variables: 'GROK_AGENT',
    effect: "starts another agent, which has its own built-ins and may have no server's tools",
  },
  {
    keys: 'version_overrides campaigns',
    variables: 'GROK_CONFIG GROK_CONFIG_PATH',
    effect: 'lays settings over this config, which can bring back a built-in or choose another model',
  },
  { keys: 'model.*.use_concise', effect: 'rewords the built-ins' },
  { keys: 'model.*.supports_backend_search', usual: null, effect: 'decides which search tools a model gets' },
  { keys: 'features.lsp_tools', variables: 'GROK_LSP_TOOLS', effect: 'adds a tool where a language server is set up' },
  { keys: 'memory_v2.enabled', effect: 'takes memory_get and memory_search away' },
  { keys: 'features.image_edit', variables: 'GROK_IMAGE_EDIT', usual: true, effect: 'can take image_edit away' },
  {
    keys: 'tools.disable_zdr_incompatible_tools',
    variables: 'GROK_DISABLE_ZDR_INCOMPATIBLE_TOOLS',
    effect: 'can take the video tools away',
  },
  {
    keys: 'managed_mcps.gateway_tools_enabled',
    variables: 'GROK_MANAGED_MCP_GATEWAY_TOOLS_ENABLED',
    effect: "adds an account's tools",
  },
  {
    keys: 'endpoints.models_base_url endpoints.models_list_url endpoints.models_endpoint',
    variables: 'GROK_MODELS_BASE_URL GROK_MODELS_LIST_URL',
    effect: 'takes the models from another provider, with their own formats and windows',
  },
];
