// The settings and variables that change what OpenCode sends, beside its servers, rules and own plugins.
import type { Problem, Rule } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Unmodelled, unmodelledNotices } from '../kit/config/unmodelled.ts';
import type { Config } from './config.ts';
import { bringsWebSearch } from './models.ts';

/** Stands for each experiment of release 1 whose own variable is not set. */
const EVERY_EXPERIMENT = 'OPENCODE_EXPERIMENTAL';
const CODE_MODE = 'OPENCODE_EXPERIMENTAL_CODE_MODE';

/** The experiments that are measured. Each names its effect. */
export const EXPERIMENTS = ['OPENCODE_EXPERIMENTAL_LSP_TOOL', 'OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS'];

const WEB_SEARCH = [
  'OPENCODE_ENABLE_EXA',
  'OPENCODE_ENABLE_PARALLEL',
  'OPENCODE_EXPERIMENTAL_EXA',
  'OPENCODE_EXPERIMENTAL_PARALLEL',
  EVERY_EXPERIMENT,
];

/** All that the built-ins of release 1 go by. */
export const TOOL_VARIABLES = [
  ...EXPERIMENTS,
  ...WEB_SEARCH,
  CODE_MODE,
  'OPENCODE_CLIENT',
  'OPENCODE_ENABLE_QUESTION_TOOL',
];

const isYes = (text = ''): boolean => /^(?:1|true|yes|on)$/i.test(text);

const variablesOf = ({ site }: Config): Variables => (counts(site, 'environment') ? site.environment.variables : {});

/** The first of these variables that says yes. */
export function variableRule(config: Config, ...names: string[]): Rule | null {
  const name = names.find((candidate) => isYes(variablesOf(config)[candidate]));
  return name ? { file: name, scope: 'environment', text: `${name}=${variablesOf(config)[name]}` } : null;
}

/** The names of the measured effects that hold. */
export function effectsIn(config: Config): string[] {
  const variables = variablesOf(config);
  return config.major === 1 ? EXPERIMENTS.filter((name) => isYes(variables[name] ?? variables[EVERY_EXPERIMENT])) : [];
}

export function hasWebSearch(config: Config, provider: string): boolean {
  if (config.major === 2) return setting(config.layers, 'websearch') !== false;
  return bringsWebSearch(provider) || WEB_SEARCH.some((name) => isYes(variablesOf(config)[name]));
}

export function hasQuestion(config: Config): boolean {
  const { OPENCODE_CLIENT: client = 'cli', OPENCODE_ENABLE_QUESTION_TOOL: asked } = variablesOf(config);
  return config.major === 2 || ['app', 'cli', 'desktop'].includes(client) || isYes(asked);
}

const IN_RELEASE_1: readonly Unmodelled[] = [
  { variables: `${CODE_MODE} ${EVERY_EXPERIMENT}`, effect: "can put the servers' tools behind one tool, execute" },
  { variables: 'OPENCODE_EXPERIMENTAL_PLAN_MODE', effect: 'gives the plan agent one more tool' },
  { variables: 'OPENCODE_EXPERIMENTAL_NATIVE_LLM', effect: "can change the request's format" },
];

export const unmodelledIn = ({ site, major, layers }: Config): Problem[] =>
  major === 1 ? unmodelledNotices(IN_RELEASE_1, { site, layers }) : [];
