// The settings and variables that change what Gemini CLI sends, beside its servers and rules.
import type { Unmodelled } from '../kit/config/unmodelled.ts';
import { type Variations, variationsIn } from '../kit/pricing/effects.ts';
import type { Config } from './config.ts';

/** It words `run_shell_command` for a terminal, which a headless session never has. */
const INTERACTIVE_SHELL = 'tools.shell.enableInteractiveShell';

export const VARIATIONS: Variations = {
  'general.plan.enabled': false,
  'general.topicUpdateNarration': false,
  useWriteTodos: false,
  'experimental.taskTracker': true,
  'experimental.directWebFetch': true,
  'security.toolSandboxing': true,
  'skills.enabled': false,
  [INTERACTIVE_SHELL]: false,
  'tools.shell.enableShellOutputEfficiency': false,
};

/** The names of the measured effects that hold. */
export function effectsIn({ site, layers }: Config): string[] {
  const keys = variationsIn(layers, VARIATIONS);
  return site.session === 'headless' ? ['headless', ...keys.filter((key) => key !== INTERACTIVE_SHELL)] : keys;
}

export const UNMODELLED: readonly Unmodelled[] = [
  { keys: 'tools.discoveryCommand', effect: 'adds the tools that its command lists' },
  { keys: 'mcp.serverCommand', effect: 'starts one more server' },
  { keys: 'hooks.BeforeToolSelection hooks.BeforeModel', effect: 'can change the tools or the model of a request' },
  { keys: 'security.allowedExtensions security.blockGitExtensions', effect: "can stop an extension's servers" },
  { keys: 'admin.mcp.config admin.mcp.requiredConfig', effect: 'can add and stop servers' },
  { keys: 'admin.mcp.enabled admin.extensions.enabled', usual: true, effect: 'can stop servers' },
  {
    keys: `modelConfigs.aliases modelConfigs.customAliases modelConfigs.overrides modelConfigs.customOverrides
      experimental.dynamicModelConfiguration`,
    effect: 'can give a name to another model, with other built-ins and another window',
  },
  {
    keys: 'tools.sandbox',
    variables: 'GEMINI_SANDBOX',
    effect: 'runs Gemini CLI in a sandbox, where a server may not start',
  },
  { variables: 'GEMINI_SYSTEM_MD', effect: 'replaces the system prompt' },
];
