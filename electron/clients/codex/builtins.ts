import type { BuiltinTable } from '../kit/pricing/builtins.ts';
import type { Mode } from './models.ts';

/** The built-ins that one setting removes together. */
export interface BuiltinSwitch {
  path: readonly string[];
  values: { on: unknown; off: unknown };
  tools: RegExp;
}

const feature = (name: string, tools: RegExp): BuiltinSwitch => ({
  path: ['features', name],
  values: { on: true, off: false },
  tools,
});

export const AGENTS: BuiltinSwitch = {
  path: ['agents', 'enabled'],
  values: { on: true, off: false },
  tools: /^(?:collaboration__|multi_agent_v1__|list_agent_models$)/,
};

/** The older key for subagents. */
const MULTI_AGENT = feature('multi_agent', /^(?:multi_agent_v1__|list_agent_models$)/);

export const SWITCHES: readonly BuiltinSwitch[] = [
  feature('shell_tool', /^(?:exec_command|write_stdin)$/),
  feature('view_image', /^view_image$/),
  feature('goals', /^goals__/),
  AGENTS,
  MULTI_AGENT,
  { path: ['web_search'], values: { on: 'cached', off: 'disabled' }, tools: /^(?:web_search|web__run)$/ },
];

/** Any one of them removes the built-in, and Tare writes the first. A model in code mode passes over the older key. */
export const switchesOf = (builtin: string, mode: Mode): BuiltinSwitch[] =>
  SWITCHES.filter((lever) => lever.tools.test(builtin) && (lever !== MULTI_AGENT || mode !== 'code'));

/** The tools of the server that the terminal interface starts for itself begin with this. */
export const OWN_SERVER = 'mcp__codex_tui__';

/** Sent only to OpenAI's own provider. */
export const OPENAI_ONLY = 'web__run';

export const BUILTINS: BuiltinTable = {
  apply_patch: ['change', 'Edits files with a patch', 'essential'],
  clock__curr_time: ['read', 'Tells the time'],
  clock__sleep: ['read', 'Waits for a while'],
  collaboration__followup_task: ['execute', 'Gives a subagent another task'],
  collaboration__interrupt_agent: ['execute', 'Interrupts a subagent'],
  collaboration__list_agents: ['read', 'Lists the subagents'],
  collaboration__send_message: ['execute', 'Sends a message to another agent'],
  collaboration__spawn_agent: ['execute', 'Starts a subagent'],
  collaboration__wait_agent: ['read', 'Waits for a subagent'],
  exec: ['execute', 'Runs a script that finds and calls the other tools', 'essential'],
  exec_command: ['execute', 'Runs a shell command', 'essential'],
  goals__create_goal: ['change', 'Sets a goal for the session'],
  goals__get_goal: ['read', "Reads the session's goal"],
  goals__update_goal: ['change', "Updates the session's goal"],
  list_agent_models: ['read', 'Lists the models that a subagent can use'],
  list_mcp_resource_templates: ['read', "Lists the servers' resource templates"],
  list_mcp_resources: ['read', "Lists the servers' resources"],
  mcp__codex_tui__create_thread: ['execute', 'Starts another session'],
  mcp__codex_tui__create_worktree: ['change', 'Makes a git worktree'],
  mcp__codex_tui__fork_thread: ['execute', 'Forks a session'],
  mcp__codex_tui__get_worktree_creation_status: ['read', 'Tells whether a worktree is ready'],
  mcp__codex_tui__list_archived_threads: ['read', 'Lists the archived sessions'],
  mcp__codex_tui__list_threads: ['read', 'Lists the sessions'],
  mcp__codex_tui__list_worktrees: ['read', 'Lists git worktrees'],
  mcp__codex_tui__open_in_codex: ['read', 'Opens something in Codex'],
  mcp__codex_tui__read_thread: ['read', 'Reads another session'],
  mcp__codex_tui__send_message_to_thread: ['execute', 'Sends a message to another session'],
  mcp__codex_tui__set_thread_archived: ['change', 'Archives a session'],
  mcp__codex_tui__set_thread_title: ['change', 'Renames a session'],
  mcp__codex_tui__wait_threads: ['read', 'Waits for other sessions'],
  message_user__request_user_input: ['read', 'Asks you questions, in Plan mode'],
  multi_agent_v1__close_agent: ['execute', 'Ends a subagent'],
  multi_agent_v1__resume_agent: ['execute', 'Resumes a subagent'],
  multi_agent_v1__send_input: ['execute', 'Sends a message to a subagent'],
  multi_agent_v1__spawn_agent: ['execute', 'Starts a subagent'],
  multi_agent_v1__wait_agent: ['read', 'Waits for a subagent'],
  read_mcp_resource: ['read', "Reads one of a server's resources"],
  request_user_input_async: ['read', 'Asks you questions, and works on meanwhile'],
  send_message_to_user_async: ['read', 'Sends you a message, and works on'],
  tool_search: ['read', 'Finds tools, and loads their definitions', 'essential'],
  update_plan: ['change', 'Keeps the task list'],
  view_image: ['read', 'Looks at an image file'],
  wait: ['read', 'Waits for a running script', 'essential'],
  web__run: ['external', 'Searches and reads the web'],
  web_search: ['external', 'Searches the web'],
  write_stdin: ['execute', 'Types into a running command', 'essential'],
};
