import type { Counter } from '../../base/counters/counter.ts';
import { isString } from '../../base/json.ts';
import type { Layer } from '../kit/config/layers.ts';
import type { Measured } from '../kit/measured.ts';
import { measuredText, systemPromptOf } from '../kit/pricing/builtins.ts';
import { type Config, expansionIn, folderOf } from './config.ts';
import { fieldOf } from './main-agent.ts';
import { apiIdOf, splitModel } from './models.ts';
import { RULES_PLUGIN, removalOf } from './own-plugins.ts';
import { ANY_MODEL, FAMILIES, type Family } from './prompt-families.ts';

/** The starting agent's prompt, which is an item. An empty one gives OpenCode's back. */
export function ownPromptOf(config: Config): { layer: Layer; text: string } | undefined {
  const { site, agent } = config;
  const written = agent.blocks.flatMap((block) => {
    const text = fieldOf(block, block.path[0] === 'agents' ? 'system' : 'prompt');
    return isString(text) ? [{ layer: block.layer, text }] : [];
  });
  const last = written.at(-1);
  if (!last || removalOf(config, RULES_PLUGIN)) return undefined;
  const { layer } = last;
  const text = layer.scope === 'plugin' ? last.text : expansionIn(site, () => folderOf(site, layer)).text(last.text);
  return text === '' ? undefined : { layer, text };
}

function familyOf(config: Config, model: string | null): Family {
  const { provider, id } = splitModel(model);
  const known = config.major === 1 ? apiIdOf(config, model) : id;
  const matches = ({ ids, providers, plugin }: Family): boolean =>
    (ids.test(known) || !!providers?.includes(provider)) && !removalOf(config, plugin);
  return FAMILIES[config.major].find(matches) ?? ANY_MODEL;
}

/** `isSent`: whether the request has this built-in. */
export function systemPrompt(
  config: Config,
  measured: Measured,
  { model, counter }: { model: string | null; counter: Counter },
  isSent: (builtin: string) => boolean,
): number {
  const family = ownPromptOf(config) ? undefined : familyOf(config, model);
  const texts = [
    ...(family ? [`prompt:${family.name}`] : []),
    ...(config.agent.name === 'plan' ? ['planReminder'] : []),
  ];
  const rest = systemPromptOf(measured, counter, (builtin) => !!family?.advises && isSent(builtin));
  return texts.reduce((sum, name) => sum + measuredText(measured, name, counter), rest);
}
