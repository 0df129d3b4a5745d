import { isString } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';
import { setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import type { Config } from './config.ts';

/** With `auto`, Gemini CLI picks a model of this family for each prompt. */
const ALIASES: ReadonlyMap<string, string> = new Map([
  ['auto', 'auto-gemini-3'],
  ['pro', 'gemini-3.1-pro-preview'],
  ['flash', 'gemini-3.8-flash'],
  ['flash-lite', 'gemini-3.5-flash-lite'],
]);

/** Gemini CLI's own figure, where the data set rounds. */
const WINDOW = 1_048_576;

/** Gemini 3 gets shorter built-ins than all other models. */
export const variantOf = (model: string | null): string =>
  model === null || /^(?:auto-)?gemini-3(?:[.-]|$)/.test(model) ? 'gemini-3' : 'legacy';

export function modelOf(config: Config): Setup['model'] {
  const fromVariable = counts(config.site, 'environment') ? config.variables.GEMINI_MODEL : undefined;
  return {
    configured: [fromVariable, setting(config.layers, 'model', 'name')].filter(isString).find(Boolean) ?? 'auto',
    choices: [...ALIASES.keys(), 'gemini-2.5-pro'],
    resolve(named): ResolvedModel {
      const id = ALIASES.get(named) ?? named;
      return { id, window: /gemini-[2-9]/.test(id) ? WINDOW : null };
    },
  };
}
