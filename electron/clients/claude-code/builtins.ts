import type { BuiltinTable } from '../kit/pricing/builtins.ts';

export const BUILTINS: BuiltinTable = {
  Agent: ['execute', 'Starts a subagent'],
  AskUserQuestion: ['read', 'Asks you a question with answers to choose from'],
  Bash: ['execute', 'Runs a shell command', 'essential'],
  CronCreate: ['execute', 'Schedules a prompt to run later'],
  CronDelete: ['change', 'Cancels a scheduled prompt'],
  CronList: ['read', 'Lists scheduled prompts'],
  DeferredToolPlaceholder: ['read', 'Keeps tool search active; never called', 'essential'],
  Edit: ['change', 'Replaces text in a file', 'essential'],
  EnterPlanMode: ['read', 'Asks to plan before changing anything'],
  EnterWorktree: ['change', 'Moves the session into a git worktree'],
  ExitPlanMode: ['read', 'Hands you a plan to approve', 'essential'],
  ExitWorktree: ['change', 'Leaves a git worktree'],
  Glob: ['read', 'Finds files by name', 'essential'],
  Grep: ['read', 'Searches inside files', 'essential'],
  ListAgents: ['read', 'Lists the agents that can be messaged'],
  ListMcpResourcesTool: ['read', "Lists the servers' resources"],
  McpTaskCheck: ['read', "Checks on a server's background task"],
  Monitor: ['execute', 'Runs a command and watches its output'],
  NotebookEdit: ['change', 'Edits a cell of a Jupyter notebook'],
  Read: ['read', 'Reads a file', 'essential'],
  ReadMcpResourceDirTool: ['read', "Lists a folder among a server's resources"],
  ReadMcpResourceTool: ['read', "Reads one of a server's resources"],
  ReportFindings: ['read', 'Shows the findings of a review'],
  ScheduleWakeup: ['execute', 'Resumes the session after a delay'],
  SendMessage: ['execute', 'Sends a message to another agent'],
  Skill: ['read', "Loads a skill's instructions", 'essential'],
  TaskCreate: ['change', 'Adds to the task list'],
  TaskGet: ['read', 'Reads one task'],
  TaskList: ['read', 'Reads the task list'],
  TaskStop: ['execute', 'Stops a background task'],
  TaskUpdate: ['change', 'Updates a task'],
  ToolSearch: ['read', 'Loads deferred tools; without it every tool is sent whole', 'essential'],
  WebFetch: ['external', 'Fetches a web page'],
  WebSearch: ['external', 'Searches the web'],
  Workflow: ['execute', 'Runs a script that directs subagents'],
  Write: ['overwrite', 'Writes a whole file', 'essential'],
};

export const EDITING: ReadonlySet<string> = new Set(['Edit', 'NotebookEdit', 'Write']);

export const NEEDS_PERMISSION: ReadonlySet<string> = new Set([
  ...EDITING,
  'Bash',
  'Monitor',
  'Skill',
  'WebFetch',
  'WebSearch',
  'Workflow',
]);

/** Rules still work under these. */
export const FORMER_NAMES: ReadonlyMap<string, string> = new Map([
  ['Task', 'Agent'],
  ['KillShell', 'TaskStop'],
]);
