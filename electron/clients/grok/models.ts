import { isString } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';
import { keysAt, setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import type { Config } from './config.ts';

const OWN_MODELS = ['grok-4.6', 'grok-4.5'] as const;

/** The wire formats that a model of the user's can have. `xai` stands for Grok's own models. */
export const BACKENDS = ['chat_completions', 'responses', 'messages'] as const;
export type Variant = (typeof BACKENDS)[number] | 'xai';

/** A model takes from its provider's table what its own leaves unsaid. */
function fieldOf({ layers }: Config, key: string, field: string): unknown {
  const provider = setting(layers, 'model', key, 'model_provider');
  const inherited = isString(provider) ? setting(layers, 'model_providers', provider, field) : undefined;
  return setting(layers, 'model', key, field) ?? inherited;
}

function resolve(config: Config, key: string): ResolvedModel {
  const [id, window] = ['model', 'context_window'].map((field) => fieldOf(config, key, field));
  return { id: isString(id) ? id : key, window: typeof window === 'number' ? window : null };
}

export function modelOf(config: Config): Setup['model'] {
  const { site } = config;
  const chosen = (counts(site, 'environment') && site.environment.variables.GROK_DEFAULT_MODEL) || undefined;
  return {
    configured: [chosen, setting(config.layers, 'models', 'default')].find(isString) ?? OWN_MODELS[0],
    choices: [...new Set([...OWN_MODELS, ...keysAt(config.layers, 'model')])],
    resolve: (key) => resolve(config, key),
  };
}

/** `id` is a resolved one. Of several entries for it, the configured one counts. */
export function variantOf(config: Config, id: string | null): Variant {
  const custom = keysAt(config.layers, 'model');
  const key = [modelOf(config).configured ?? '', ...custom].find(
    (name) => custom.includes(name) && resolve(config, name).id === id,
  );
  if (key === undefined || OWN_MODELS.some((own) => own === key)) return 'xai';
  return BACKENDS.find((backend) => backend === fieldOf(config, key, 'api_backend')) ?? 'chat_completions';
}
