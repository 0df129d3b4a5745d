import { knownModel } from '../../base/counters/models.ts';
import { isString } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';
import { type Layer, setting } from '../kit/config/layers.ts';
import type { Measured } from '../kit/measured.ts';
import { pickMeasured } from '../kit/pricing/builtins.ts';
import MEASURED from './measured.json' with { type: 'json' };

/** How a model gets tools: through scripts, through a search tool, or all at once. */
export type Mode = 'code' | 'search' | 'eager';

export const DEFAULT_MODEL = 'gpt-6.3-astra';

/** The variant for any model that Codex does not know. */
export const OTHER_MODEL = 'other';

/** The models that Codex offers, and how much of each one's window it uses. */
export const WINDOWS: Readonly<Record<string, number>> = {
  [DEFAULT_MODEL]: 272_000,
  'gpt-6.2-sol': 500_000,
  'gpt-6.2-astra': 272_000,
  'gpt-6.1-terra': 500_000,
  'gpt-6.1-sol': 500_000,
  'gpt-6-astra': 272_000,
  'gpt-6-sol': 272_000,
  'gpt-6-luna': 272_000,
  'gpt-5.6-sol': 272_000,
  'gpt-5.6-terra': 272_000,
  'gpt-5.6-luna': 272_000,
  'gpt-5.5': 272_000,
};

/** What Codex takes for a model that it does not know. */
export const USUAL_WINDOW = 272_000;

function windowOfOther(id: string): number | null {
  const model = knownModel(id);
  return model ? Math.min(model.window, USUAL_WINDOW) : null;
}

/** The most that `model_context_window` can give a model that Codex knows. */
const largestWindow = (known: string): number | undefined => (known === 'gpt-5.5' ? WINDOWS[known] : 872_000);

/** Codex knows a model by the start of its name, also after one prefix such as "openai/". */
const knownAs = (model: string): string =>
  Object.keys(WINDOWS).find((known) => model.replace(/^[\w-]+\//, '').startsWith(known)) ?? OTHER_MODEL;

/** A variant is named for all the models that share it. */
export const isFor =
  (model: string | null) =>
  ({ variant }: Pick<Measured, 'variant'>): boolean =>
    variant.split(' ').includes(knownAs(model ?? DEFAULT_MODEL));

export const measuredFor = (model: string | null): Measured => pickMeasured(MEASURED, isFor(model));

export function loadingModeOf({ tools }: Measured): Mode {
  if (tools.some(({ name }) => name === 'exec')) return 'code';
  return tools.some(({ name }) => name === 'tool_search') ? 'search' : 'eager';
}

/** A project cannot choose the provider. */
export function usesOpenAi(layers: readonly Layer[]): boolean {
  const own = layers.filter(({ scope }) => scope !== 'project');
  return (setting(own, 'model_provider') ?? 'openai') === 'openai';
}

export function modelOf(layers: readonly Layer[]): Setup['model'] {
  const [named, stated] = [setting(layers, 'model'), setting(layers, 'model_context_window')];
  return {
    configured: isString(named) ? named : DEFAULT_MODEL,
    choices: Object.keys(WINDOWS),
    resolve(id): ResolvedModel {
      const known = knownAs(id);
      if (typeof stated !== 'number' || stated <= 0) return { id, window: WINDOWS[known] ?? windowOfOther(id) };
      return { id, window: known === OTHER_MODEL ? stated : Math.min(stated, largestWindow(known) ?? stated) };
    },
  };
}
