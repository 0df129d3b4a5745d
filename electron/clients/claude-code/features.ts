// The settings and variables that remove or reword built-ins. `npm run measure` finds what each does.
import type { Variables } from '../../base/environment.ts';
import { setting } from '../kit/config/layers.ts';
import type { Config } from './config.ts';

export const isYes = (text = ''): boolean => /^(?:1|true|yes|on)$/i.test(text.trim());
export const isNo = (text = ''): boolean => /^(?:0|false|no|off)$/i.test(text.trim());

interface Feature {
  variables: Record<string, '0' | '1'>;
  /** Each does the same as the variable. */
  keys?: Record<string, boolean>;
}

/** Each takes a session away from its defaults. */
export const FEATURES: Readonly<Record<string, Feature>> = {
  'agent-teams': { variables: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' } },
  forks: { variables: { CLAUDE_CODE_FORK_SUBAGENT: '1' } },
  'no-forks': { variables: { CLAUDE_CODE_FORK_SUBAGENT: '0' } },
  'no-background-tasks': { variables: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } },
  'no-bundled-skills': { variables: { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1' }, keys: { disableBundledSkills: true } },
  'no-cron': { variables: { CLAUDE_CODE_DISABLE_CRON: '1' } },
  'no-git-instructions': {
    variables: { CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1' },
    keys: { includeGitInstructions: false },
  },
  'no-web-fetch': { variables: { CLAUDE_CODE_DISABLE_WEB_FETCH: '1' } },
  'no-workflows': {
    variables: { CLAUDE_CODE_DISABLE_WORKFLOWS: '1' },
    keys: { disableWorkflows: true, enableWorkflows: false },
  },
};

/** Those in force, each with the variable or key that sets it. */
export function featuresOf({ settings }: Config, given: Variables): Map<string, string> {
  const setterOf = ({ variables, keys = {} }: Feature): string | undefined =>
    Object.keys(variables).find((name) => (variables[name] === '1' ? isYes : isNo)(given[name])) ??
    Object.keys(keys).find((key) => setting(settings, key) === keys[key]);
  const features = new Map<string, string>();
  for (const [name, feature] of Object.entries(FEATURES)) {
    const setter = setterOf(feature);
    if (setter) features.set(name, setter);
  }
  // Without background tasks there are no forks to switch.
  if (features.has('no-background-tasks')) for (const name of ['forks', 'no-forks']) features.delete(name);
  return features;
}

export const WORKFLOW_SKILL = 'workflow-authoring';

export const hidesWorkflowSkill = ({ settings }: Config): boolean =>
  ['off', 'user-invocable-only'].includes(String(setting(settings, 'skillOverrides', WORKFLOW_SKILL)));
