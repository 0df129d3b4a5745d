import type { Problem } from '../../../shared/inventory/inventory.ts';
import {
  type Check,
  either,
  FLAG,
  type KeyChecks,
  NUMBER,
  oneOf,
  TABLE,
  TEXT,
  TEXTS,
  WHOLE,
  wrongKey,
} from '../kit/config/checks.ts';
import { decidingLayer, type Layer, merged } from '../kit/config/layers.ts';

const retired = (advice: string): Check => [`taken out: ${advice}`, () => false];

/** The keys known to stop Codex when their value is wrong. It checks them once its layers are merged. */
const ANYWHERE: KeyChecks = [
  [
    TABLE,
    `mcp_servers features projects projects.* tools agents plugins history shell_environment_policy
    sandbox_workspace_write tui skills hooks`,
  ],
  [TEXT, 'model model_reasoning_effort developer_instructions model_instructions_file'],
  [FLAG, 'hide_agent_reasoning plugins.*.enabled'],
  [either(FLAG, TABLE), 'features.*'],
  [WHOLE, 'project_doc_max_bytes'],
  [NUMBER, 'model_context_window model_auto_compact_token_limit'],
  [TEXTS, 'project_root_markers'],
  [either(oneOf('on-failure', 'on-request', 'never'), TABLE), 'approval_policy'],
  [oneOf('read-only', 'workspace-write', 'danger-full-access'), 'sandbox_mode'],
  [oneOf('disabled', 'cached', 'indexed', 'live'), 'web_search'],
  [oneOf('trusted', 'untrusted'), 'projects.*.trust_level'],
  [oneOf('none', 'friendly', 'pragmatic'), 'personality'],
  [oneOf('low', 'medium', 'high'), 'model_verbosity'],
  [oneOf('auto', 'concise', 'detailed', 'none'), 'model_reasoning_summary'],
  [oneOf('vscode', 'vscode-insiders', 'windsurf', 'cursor', 'none'), 'file_opener'],
];

/** Codex passes over these in a project's file. */
const OUTSIDE_PROJECTS: KeyChecks = [
  [TABLE, 'profiles model_providers model_providers.*'],
  [TEXT, 'model_provider'],
  [TEXTS, 'notify'],
  [oneOf('responses'), 'model_providers.*.wire_api'],
  [retired('a profile is now a file of its own, chosen with --profile'), 'profile'],
  [retired('a provider of your own needs another name'), 'model_providers.openai'],
];

/** What stops Codex in files that parse, beside the servers' entries. */
export function settingProblems(layers: readonly Layer[], effect: string): Problem[] {
  const check = (counted: readonly Layer[], keys: KeyChecks): Problem[] => {
    const wrong = wrongKey(counted.map(({ value }) => value).reduce(merged, undefined), keys);
    const file = wrong && decidingLayer(counted, ...wrong.path)?.file;
    return file ? [{ kind: 'broken', file, message: `${wrong.flaw}. Until it is, ${effect}` }] : [];
  };
  return [
    ...check(layers, ANYWHERE),
    ...check(
      layers.filter(({ scope }) => scope !== 'project'),
      OUTSIDE_PROJECTS,
    ),
  ];
}
