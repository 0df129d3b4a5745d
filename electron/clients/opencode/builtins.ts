import { catalogCost } from '../../../shared/totals/catalog.ts';
import type { PricedTool, PricingInput } from '../kit/client.ts';
import type { Measured, MeasuredTool } from '../kit/measured.ts';
import { type BuiltinTable, priceBuiltins } from '../kit/pricing/builtins.ts';
import type { Config } from './config.ts';
import { splitModel, usesPatch } from './models.ts';
import { ruleName } from './rules.ts';
import { hasQuestion, hasWebSearch } from './settings.ts';
import { EAGER_STREAMING, streamsEagerly, type Target } from './wire.ts';

export const OWN_NAMESPACE = 'opencode';

const BUILTINS: BuiltinTable = {
  apply_patch: ['change', 'Applies a patch to files', 'essential'],
  bash: ['execute', 'Runs a shell command', 'essential'],
  edit: ['change', 'Replaces text in a file', 'essential'],
  execute: ['execute', "Runs code that calls the catalog's tools; without it every tool is sent whole", 'essential'],
  glob: ['read', 'Finds files by name', 'essential'],
  grep: ['read', 'Searches inside files', 'essential'],
  list_mcp_resource_templates: ['read', "Lists the servers' resource templates"],
  list_mcp_resources: ['read', "Lists the servers' resources"],
  lsp: ['read', 'Asks a language server about the code'],
  opencode_list_mcp_resources: ['read', "Lists the servers' resources"],
  opencode_models: ['read', 'Lists the available models'],
  opencode_read_mcp_resource: ['read', "Reads one of a server's resources"],
  opencode_session_move: ['change', 'Moves the session to another folder'],
  opencode_session_rename: ['change', 'Renames the session'],
  opencode_worktree_create: ['change', 'Makes a git worktree'],
  opencode_worktree_list: ['read', 'Lists git worktrees'],
  opencode_worktree_remove: ['overwrite', 'Removes a git worktree'],
  patch: ['change', 'Applies a patch to files', 'essential'],
  question: ['read', 'Asks you a question'],
  read: ['read', 'Reads a file', 'essential'],
  read_mcp_resource: ['read', "Reads one of a server's resources"],
  shell: ['execute', 'Runs a shell command', 'essential'],
  skill: ['read', "Loads a skill's instructions", 'essential'],
  subagent: ['execute', 'Starts a subagent'],
  task: ['execute', 'Starts a subagent'],
  todowrite: ['change', 'Keeps the to-do list'],
  webfetch: ['external', 'Fetches a web page'],
  websearch: ['external', 'Searches the web'],
  write: ['overwrite', 'Writes a whole file', 'essential'],
};

/** The tool that stands for the `edit` rule with this model. */
function editingTool({ major, modelId }: Target): string {
  if (!usesPatch(modelId)) return 'edit';
  return major === 1 ? 'apply_patch' : 'patch';
}

function isOffered({ name }: MeasuredTool, target: Target, model: string | null, config: Config): boolean {
  if (ruleName({ server: null, name }) === 'edit') return name.endsWith('patch') === usesPatch(target.modelId);
  if (name === 'question') return hasQuestion(config);
  return name !== 'websearch' || hasWebSearch(config, splitModel(model).provider);
}

export function builtinsOf(
  measured: Measured,
  target: Target,
  config: Config,
  input: PricingInput,
  isRemoved: (name: string) => boolean,
): PricedTool[] {
  const { counter, listings, model } = input;
  const offered = measured.tools
    .filter((tool) => isOffered(tool, target, model, config))
    .map((tool): MeasuredTool => {
      // The editing tools share one rule, so each of them is a switch for all.
      // One that has gone with its plugin is off, whatever holds for it otherwise.
      if (ruleName({ server: null, name: tool.name }) === 'edit' || isRemoved(tool.name))
        return { ...tool, leavesWith: undefined, fixed: false };
      if (tool.leavesWith !== 'edit') return tool;
      // It leaves with the rule, for which any editing tool that is still there can stand.
      return {
        ...tool,
        leavesWith: [editingTool(target), ...(usesPatch(target.modelId) ? [] : ['write'])].find(
          (name) => !isRemoved(name),
        ),
      };
    });
  // They were measured with a model that does not get this key.
  const extra = streamsEagerly(target)
    ? counter.count(JSON.stringify(EAGER_STREAMING).slice(1)) - counter.count('}')
    : 0;

  return priceBuiltins(offered, BUILTINS, listings, counter).map(([tool, { line }]): PricedTool => {
    const priced = { ...tool, tokens: (tool.tokens ?? 0) + extra };
    if (target.major === 1 && tool.name === 'question' && config.site.session === 'headless') {
      return {
        ...priced,
        needs: { when: { kind: 'any', of: [] }, why: 'interactive sessions only; not in the total' },
      };
    }
    if (!line) return priced;
    const catalog = {
      namespace: OWN_NAMESPACE,
      path: line.path,
      cost: catalogCost(line.chars - 1),
      pinned: line.pinned,
    };
    return { ...priced, deferred: { tokens: counter.scale(line), catalog } };
  });
}
