import type { Variables } from '../../base/environment.ts';
import { isString } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';

const FAMILIES = { opus: 'claude-opus-5-6', sonnet: 'claude-sonnet-5-6', haiku: 'claude-haiku-5-5' };
const ALIASES: ReadonlyMap<string, keyof typeof FAMILIES> = new Map([
  ['default', 'opus'],
  ['opus', 'opus'],
  ['opusplan', 'sonnet'],
  ['sonnet', 'sonnet'],
  ['haiku', 'haiku'],
] as const);

export function modelOf(configured: unknown, variables: Variables): Setup['model'] {
  return {
    configured: variables.ANTHROPIC_MODEL || (isString(configured) && configured.trim()) || 'default',
    choices: [...Object.values(FAMILIES), 'claude-opus-4-6', 'claude-sonnet-4-6', 'claude-haiku-4-5'],
    resolve(id): ResolvedModel {
      const [, name = id, long = ''] = /^(.*?)(\[1m\])?$/i.exec(id) ?? [];
      const family = ALIASES.get(name.toLowerCase());
      const full = family ? variables[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`] || FAMILIES[family] : name;
      return { id: full + long, window: null };
    },
  };
}

/** With no minor version after it. A date is none. */
const SONNET_5 = /claude-sonnet-5(?![-.]?\d(?!\d))/;
const OLDER = /claude-(?:3|(?:sonnet-4[-.][056]|haiku-4[-.]5|opus-4[-.][567])(?!\d)|sonnet-4[-@]\d{8})/;
const TASK_LIST = ['TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate'];

/** These models get longer built-ins. */
export const variantOf = (model: string): string => (OLDER.test(model) || SONNET_5.test(model) ? 'legacy' : 'current');

/** The built-ins of its variant that a model does not get. */
export const withheldFrom = (model: string): string[] => (SONNET_5.test(model) ? TASK_LIST : []);

export const canSearch = (model: string): boolean => !/claude-3.*haiku/.test(model);
