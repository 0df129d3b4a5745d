import type { SessionKind } from '../../../shared/inventory/inventory.ts';
import { knownModel } from '../../base/counters/models.ts';
import type { Variables } from '../../base/environment.ts';
import { isString } from '../../base/json.ts';
import type { ResolvedModel, Setup } from '../kit/client.ts';
import { isYes } from './features.ts';

const FAMILIES = {
  opus: 'claude-opus-5-6',
  sonnet: 'claude-sonnet-5-6',
  haiku: 'claude-haiku-5-5',
  fable: 'claude-fable-5-2',
};
/** `best` is Fable for an account that has it, which changes neither the window nor the counter. */
const ALIASES: ReadonlyMap<string, keyof typeof FAMILIES> = new Map([
  ['best', 'opus'],
  ['opus', 'opus'],
  ['opusplan', 'sonnet'],
  ['sonnet', 'sonnet'],
  ['haiku', 'haiku'],
  ['fable', 'fable'],
] as const);

const STANDARD_WINDOW = 200_000;
/** What `/context` measures against on a model with a larger window, since a conversation is compacted there. */
const COMPACTED_AT = 400_000;
/** They have a million tokens, which Claude Code takes only with "[1m]", and then in full. */
const LONG_ON_REQUEST = /claude-(?:opus|sonnet)-4[-.]6(?!\d)/i;

/** On Anthropic's own API, these give way to the newest Opus. */
const RETIRED = /^claude-opus-4(?:-[01])?(?:-\d{8})?$/;

export const PROVIDERS = {
  bedrock: 'CLAUDE_CODE_USE_BEDROCK',
  vertex: 'CLAUDE_CODE_USE_VERTEX',
  foundry: 'CLAUDE_CODE_USE_FOUNDRY',
};
export type Provider = keyof typeof PROVIDERS | 'anthropic';

export const providerOf = (variables: Variables): Provider =>
  (Object.keys(PROVIDERS) as (keyof typeof PROVIDERS)[]).find((name) => isYes(variables[PROVIDERS[name]])) ??
  'anthropic';

function fullId(name: string, variables: Variables): string {
  const provider = providerOf(variables);
  const isRemapped =
    RETIRED.test(name) && provider === 'anthropic' && !isYes(variables.CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP);
  const usual = provider === 'foundry' ? 'sonnet' : 'opus';
  const family = name.toLowerCase() === 'default' || isRemapped ? usual : ALIASES.get(name.toLowerCase());
  return family ? variables[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`] || FAMILIES[family] : name;
}

/** Null leaves it to the model. */
function windowOf(id: string, variables: Variables): number | null {
  const isClaude = /claude-/i.test(id);
  const isLong = /\[1m\]$/i.test(id);
  const isHeld = isYes(variables.CLAUDE_CODE_DISABLE_1M_CONTEXT);
  const declared = Number(variables.CLAUDE_CODE_MAX_CONTEXT_TOKENS);
  const takesDeclared = isYes(variables.DISABLE_COMPACT) || (!isClaude && (!isLong || isHeld));
  if (takesDeclared && Number.isInteger(declared) && declared > 0) return declared;
  if (isHeld ? isClaude || isLong : !isLong && LONG_ON_REQUEST.test(id)) return STANDARD_WINDOW;
  return isLong && !knownModel(id) ? 1_000_000 : null;
}

function compacted(id: string): Omit<ResolvedModel, 'id'> | undefined {
  const { window = 0, counter } = knownModel(id) ?? {};
  return counter === 'claude' && window > COMPACTED_AT ? { window, usable: COMPACTED_AT } : undefined;
}

export function modelOf(configured: unknown, autoCompact: unknown, variables: Variables): Setup['model'] {
  const compacts = autoCompact !== false && !isYes(variables.DISABLE_AUTO_COMPACT) && !isYes(variables.DISABLE_COMPACT);
  const chosen = variables.ANTHROPIC_MODEL || (isString(configured) && configured.trim()) || 'default';
  return {
    configured: (chosen === 'default' && variables.ANTHROPIC_DEFAULT_MODEL) || chosen,
    choices: [...Object.values(FAMILIES), 'claude-opus-4-6', 'claude-sonnet-4-6', 'claude-haiku-4-5'],
    resolve(named): ResolvedModel {
      const [, name = named, long = ''] = /^(.*?)(\[1m\])?$/i.exec(named) ?? [];
      const id = fullId(name, variables) + long;
      const window = windowOf(id, variables);
      return { id, window, ...(window === null && compacts && compacted(id)) };
    },
  };
}

/** With no minor version after it. A date is none. */
const SONNET_5 = /claude-sonnet-5(?![-.]?\d(?!\d))/;
const BEFORE_4_5 = /claude-(?:3|(?:sonnet|opus)-4(?:[-.][01](?!\d)|[-@]\d{8}|$))/;
const GENERATION_4_5 = /claude-(?:sonnet|opus|haiku)-4[-.]5(?!\d)/;
const LATE_4 = /claude-(?:sonnet-4[-.]6|opus-4[-.][67])(?!\d)/;

/** All but the current family get longer built-ins. */
export const familyOf = (model: string): string =>
  [BEFORE_4_5, GENERATION_4_5, LATE_4, SONNET_5].some((pattern) => pattern.test(model)) ? 'legacy' : 'current';

export const variantName = (family: string, session: SessionKind): string =>
  session === 'headless' ? family : `${family}-${session}`;

export const hasTaskList = (model: string): boolean => familyOf(model) === 'legacy' && !SONNET_5.test(model);

export const hasAutoMode = (model: string): boolean => !BEFORE_4_5.test(model) && !GENERATION_4_5.test(model);

/** Only the model that was measured has a shorter Bash in auto mode. */
export const isRewordedByAutoMode = (model: string): boolean => model.includes(FAMILIES.opus);

export const canSearch = (model: string, provider: Provider): boolean =>
  !/claude-3.*haiku/.test(model) && !(provider === 'vertex' && BEFORE_4_5.test(model));

/** What Claude Code reckons with where it turns a share of the window into characters. */
export const charactersPerToken = (model: string): number =>
  /claude-(?:opus-4[-.]7|sonnet-5)/.test(model) || (familyOf(model) === 'current' && model.includes('claude-')) ? 3 : 4;
