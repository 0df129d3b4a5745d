import type { BuiltinTable } from '../kit/pricing/builtins.ts';

export const BUILTINS: BuiltinTable = {
  activate_skill: ['read', "Loads a skill's instructions", 'essential'],
  ask_user: ['read', 'Puts a question to you'],
  enter_plan_mode: ['read', 'Switches to planning'],
  glob: ['read', 'Finds files by name', 'essential'],
  google_web_search: ['external', 'Searches the web'],
  grep_search: ['read', 'Searches inside files', 'essential'],
  invoke_agent: ['execute', 'Starts a subagent'],
  list_background_processes: ['read', 'Lists the commands that run in the background', 'essential'],
  list_directory: ['read', 'Lists a folder', 'essential'],
  list_mcp_resources: ['read', "Lists the servers' resources"],
  read_background_output: ['read', "Reads a background command's output", 'essential'],
  read_file: ['read', 'Reads a file', 'essential'],
  read_mcp_resource: ['read', "Reads one of a server's resources"],
  replace: ['change', 'Replaces text in a file', 'essential'],
  run_shell_command: ['execute', 'Runs a shell command', 'essential'],
  tracker_add_dependency: ['change', 'Makes one tracked task wait for another'],
  tracker_create_task: ['change', 'Adds a task to the tracker'],
  tracker_get_task: ['read', 'Reads a tracked task'],
  tracker_list_tasks: ['read', 'Lists the tracked tasks'],
  tracker_update_task: ['change', 'Updates a tracked task'],
  tracker_visualize: ['read', 'Draws the tracked tasks'],
  update_topic: ['read', 'Shows what the agent is working on'],
  web_fetch: ['external', 'Fetches a web page'],
  write_file: ['overwrite', 'Writes a whole file', 'essential'],
  write_todos: ['change', 'Keeps the task list'],
};

/** `tools.exclude` also takes these. Unlike a built-in's own name, they hide no server's tool along with it. */
export const OTHER_NAMES: ReadonlyMap<string, readonly string[]> = new Map([
  ['activate_skill', ['ActivateSkillTool']],
  ['ask_user', ['AskUserTool']],
  ['enter_plan_mode', ['EnterPlanModeTool']],
  ['glob', ['GlobTool']],
  ['google_web_search', ['WebSearchTool']],
  ['grep_search', ['GrepTool', 'RipGrepTool']],
  ['invoke_agent', ['AgentTool']],
  ['list_background_processes', ['ListBackgroundProcessesTool']],
  ['list_directory', ['LSTool']],
  ['list_mcp_resources', ['ListMcpResourcesTool']],
  ['read_background_output', ['ReadBackgroundOutputTool']],
  ['read_file', ['ReadFileTool']],
  ['read_mcp_resource', ['ReadMcpResourceTool']],
  ['replace', ['EditTool']],
  ['run_shell_command', ['ShellTool']],
  ['update_topic', ['UpdateTopicTool']],
  ['web_fetch', ['WebFetchTool']],
  ['write_file', ['WriteFileTool']],
  ['write_todos', ['WriteTodosTool']],
]);

export const FORMER_NAMES: ReadonlyMap<string, string> = new Map([['search_file_content', 'grep_search']]);

/** The built-ins that Gemini CLI's own policies let run unasked. */
export const RUN_UNASKED: ReadonlySet<string> = new Set([
  'glob',
  'google_web_search',
  'grep_search',
  'invoke_agent',
  'list_directory',
  'list_mcp_resources',
  'read_file',
  'read_mcp_resource',
  'update_topic',
]);

export const RUN_IN_AUTO_EDIT: ReadonlySet<string> = new Set(['replace', 'web_fetch', 'write_file']);
