import { entriesOf, isString, itemsOf, valueAt } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';
import { setting } from '../kit/config/layers.ts';
import { type Config, expansionIn } from './config.ts';

export type WireFormat = 'compat' | 'anthropic' | 'openai';

const COMMON = ['anthropic/claude-opus-5-6', 'anthropic/claude-sonnet-5-6', 'openai/gpt-5', 'openai/gpt-4.1'];

/** A model is written "provider/id", and the id may hold slashes of its own. */
export function splitModel(model: string | null): { provider: string; id: string } {
  const [, provider = '', id = model ?? ''] = /^([^/]*)\/([^#]*)/.exec(model ?? '') ?? [];
  return { provider, id };
}

function spelled(reference: unknown): string | undefined {
  if (isString(reference)) return reference;
  const [provider, id] = [
    valueAt(reference, 'providerID'),
    valueAt(reference, 'modelID') ?? valueAt(reference, 'model'),
  ];
  return isString(provider) && isString(id) ? `${provider}/${id}` : undefined;
}

/** With none in its config, OpenCode takes the model that was used last. */
function lastUsed({ site }: Config): unknown {
  const { home, variables } = site.environment;
  const { join } = site.paths;
  const state = join(variables.XDG_STATE_HOME || join(home, '.local', 'state'), 'opencode', 'model.json');
  return itemsOf(valueAt(site.files.json(state).value, 'recent'))[0];
}

const ofProvider = (config: Config, provider: string, ...path: string[]): unknown =>
  setting(config.layers, 'providers', provider, ...path) ?? setting(config.layers, 'provider', provider, ...path);

export function modelOf(config: Config): Setup['model'] {
  const reference =
    config.agent.blocks.map(({ layer, path }) => valueAt(layer.value, ...path, 'model')).findLast(Boolean) ??
    setting(config.layers, 'model');
  const named = spelled(reference ?? lastUsed(config));
  const defined = config.layers.flatMap((layer) =>
    [...entriesOf(valueAt(layer.value, 'provider')), ...entriesOf(valueAt(layer.value, 'providers'))].flatMap(
      ([provider, value]) => entriesOf(valueAt(value, 'models')).map(([id]) => `${provider}/${id}`),
    ),
  );
  return {
    configured: (named && expansionIn(config.site, () => config.site.project).text(named)) || null,
    choices: [...new Set([...defined, ...COMMON])],
    resolve(model): ResolvedModel {
      const { provider, id } = splitModel(model);
      const window = ofProvider(config, provider, 'models', id, 'limit', 'context');
      return { id: model, window: typeof window === 'number' && window > 0 ? window : null };
    },
  };
}

/** The id that the provider is sent, which a config can set apart from the model's name. */
export function apiIdOf(config: Config, model: string | null): string {
  const { provider, id } = splitModel(model);
  const given = ofProvider(config, provider, 'models', id, 'id');
  return isString(given) ? given : id;
}

export function wireFormatOf(config: Config, model: string | null): WireFormat {
  const { provider, id } = splitModel(model);
  const library =
    ofProvider(config, provider, 'models', id, 'provider', 'npm') ??
    ofProvider(config, provider, 'npm') ??
    ofProvider(config, provider, 'package');
  // OpenCode's own gateway passes each maker's models through in that maker's format.
  const byMaker = provider === '' || provider === 'opencode';
  const name = isString(library)
    ? library
    : byMaker
      ? id.replace(/^claude.*/, 'anthropic').replace(/^gpt.*/, 'openai')
      : provider;
  if (/anthropic$/.test(name)) return 'anthropic';
  return /(?:^|\/)(?:openai|azure)$/.test(name) ? 'openai' : 'compat';
}

/** These models get one patch tool in place of edit and write. */
export const usesPatch = (id: string): boolean => id.includes('gpt-') && !id.includes('oss') && !id.includes('gpt-4');

/** With OpenCode's own providers, release 1 has web search unasked. */
export const bringsWebSearch = (provider: string): boolean => /^opencode(?:-go)?$/.test(provider);
