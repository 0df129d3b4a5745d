import type { Variables } from '../../environment.ts';
import { isString } from '../../json.ts';
import type { ResolvedModel, Setup } from '../client.ts';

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
    configured: variables.ANTHROPIC_MODEL || (isString(configured) ? configured : 'default'),
    choices: [...Object.values(FAMILIES), 'claude-opus-4-6', 'claude-sonnet-4-6', 'claude-haiku-4-5'],
    resolve(id): ResolvedModel {
      const [, name = id, long = ''] = /^(.*?)(\[1m\])?$/i.exec(id) ?? [];
      const family = ALIASES.get(name);
      const full = family ? variables[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`] || FAMILIES[family] : name;
      return { id: full + long, window: null };
    },
  };
}

/** Older models get longer built-ins. */
export const variantOf = (model: string): string =>
  /claude-(?:3|(?:sonnet|haiku)-4|opus-4(?![-.][89])|sonnet-5(?![-.]\d(?!\d)))/.test(model) ? 'legacy' : 'current';

export const canSearch = (model: string): boolean => !/claude-3.*haiku/.test(model);
