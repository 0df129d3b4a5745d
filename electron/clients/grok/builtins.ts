import type { Rule } from '../../../shared/inventory/inventory.ts';
import type { BuiltinTable } from '../kit/pricing/builtins.ts';
import { type Config, flag } from './config.ts';

export const BUILTINS: BuiltinTable = {
  ask_user_question: ['read', 'Asks you a question'],
  enter_plan_mode: ['read', 'Starts planning'],
  exit_plan_mode: ['read', 'Presents the plan'],
  get_command_or_subagent_output: ['read', 'Reads the output of a background task', 'essential'],
  grep: ['read', 'Searches inside files', 'essential'],
  hashline_edit: ['change', 'Edits the lines of a file by their hashes'],
  hashline_grep: ['read', 'Searches inside files'],
  hashline_read: ['read', 'Reads a file, with a hash for each line'],
  image_edit: ['external', 'Edits an image'],
  image_gen: ['external', 'Makes an image'],
  image_to_video: ['external', 'Makes a video from an image'],
  kill_command_or_subagent: ['execute', 'Stops a background task', 'essential'],
  list_dir: ['read', 'Lists a folder', 'essential'],
  memory_get: ['read', 'Reads a memory'],
  memory_search: ['read', 'Searches the memories of earlier sessions'],
  monitor: ['execute', 'Runs a command and watches its output'],
  read_file: ['read', 'Reads a file', 'essential'],
  reference_to_video: ['external', 'Makes a video from references'],
  run_terminal_command: ['execute', 'Runs a shell command', 'essential'],
  scheduler_create: ['execute', 'Schedules a prompt to run later'],
  scheduler_delete: ['change', 'Cancels a scheduled prompt'],
  scheduler_list: ['read', 'Lists scheduled prompts'],
  search_replace: ['change', 'Replaces text in a file', 'essential'],
  search_tool: ['read', "Searches the servers' tools", 'essential'],
  send_feedback: ['external', 'Drafts feedback for xAI'],
  send_subagent_message: ['execute', 'Sends a message to a subagent'],
  spawn_subagent: ['execute', 'Starts a subagent'],
  todo_write: ['change', 'Keeps the task list'],
  update_goal: ['change', 'Reports progress on a goal'],
  use_tool: ['external', 'Calls a tool that a search has found', 'essential'],
  web_fetch: ['external', 'Fetches a web page'],
  web_search: ['external', 'Searches the web'],
  workflow: ['execute', 'Runs a script that directs subagents'],
  write: ['overwrite', 'Writes a whole file', 'essential'],
  x_search: ['external', 'Searches X'],
};

/** A key of the user's config that removes built-ins. */
export interface Feature {
  tools: [string, ...string[]];
  path: string[];
  variable?: string;
  /** The value that brings the tools in. */
  on: boolean;
  /** Its tools are off until the key says otherwise. */
  optIn?: boolean;
}

export const FEATURES: readonly Feature[] = [
  {
    tools: ['ask_user_question'],
    path: ['features', 'ask_user_question'],
    variable: 'GROK_ASK_USER_QUESTION',
    on: true,
  },
  { tools: ['image_gen'], path: ['features', 'image_gen'], variable: 'GROK_IMAGE_GEN', on: true },
  {
    tools: ['image_to_video', 'reference_to_video'],
    path: ['features', 'video_gen'],
    variable: 'GROK_VIDEO_GEN',
    on: true,
  },
  {
    tools: ['memory_get', 'memory_search'],
    path: ['memory', 'enabled'],
    variable: 'GROK_MEMORY',
    on: true,
    optIn: true,
  },
  { tools: ['spawn_subagent'], path: ['subagents', 'enabled'], variable: 'GROK_SUBAGENTS', on: true },
  { tools: ['web_fetch'], path: ['features', 'web_fetch'], variable: 'GROK_WEB_FETCH', on: true, optIn: true },
  { tools: ['web_search'], path: ['disable_web_search'], on: false },
  { tools: ['workflow'], path: ['workflows', 'enabled'], variable: 'GROK_WORKFLOWS', on: true },
  { tools: ['write'], path: ['features', 'write_file'], variable: 'GROK_WRITE_FILE', on: true },
];

export const featureOf = (builtin: string): Feature | undefined =>
  FEATURES.find(({ tools }) => tools.includes(builtin));

/** Whether a feature's tools are on, and the rule that says so. */
export function stateOf(
  config: Config,
  { path, variable, on, optIn }: Feature,
): { enabled: boolean; rule: Rule | null } {
  const found = flag(config, path, variable);
  if (found) {
    const key = found.scope === 'environment' ? found.file : path.join('.');
    return {
      enabled: found.value === on,
      rule: { file: found.file, scope: found.scope, text: `${key} = ${found.value}` },
    };
  }
  const unset: Rule = {
    file: config.locations.user,
    scope: 'user',
    text: `${path.join('.')}, which is off by default`,
  };
  return { enabled: !optIn, rule: optIn ? unset : null };
}
