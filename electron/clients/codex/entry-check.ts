import { isObject, isString, valueAt } from '../../json.ts';

type Check = readonly [expected: string, passes: (value: unknown) => boolean];

const listOf = (value: unknown, passes: Check[1]): boolean => Array.isArray(value) && value.every(passes);
const tableOf = (value: unknown, passes: Check[1]): boolean => isObject(value) && Object.values(value).every(passes);

const TEXT: Check = ['a string', isString];
const FLAG: Check = ['true or false', (value) => typeof value === 'boolean'];
const TEXTS: Check = ['a list of strings', (value) => listOf(value, isString)];
const TEXT_TABLE: Check = ['a table of strings', (value) => tableOf(value, isString)];
const isApproval = (value: unknown): boolean => ['auto', 'prompt', 'writes', 'approve'].includes(String(value));
const APPROVALS = '"auto", "prompt", "writes" or "approve"';

const STDIO: Record<string, Check> = {
  command: TEXT,
  args: TEXTS,
  env: TEXT_TABLE,
  env_vars: ['a list', Array.isArray],
  cwd: TEXT,
};
const HTTP: Record<string, Check> = {
  url: TEXT,
  http_headers: TEXT_TABLE,
  env_http_headers: TEXT_TABLE,
  bearer_token_env_var: TEXT,
};
const SHARED: Record<string, Check> = {
  enabled: FLAG,
  required: FLAG,
  enabled_tools: TEXTS,
  disabled_tools: TEXTS,
  omit_tools_from: [
    'a list of "code_mode", "deferred" or "direct"',
    (value) => listOf(value, (item) => ['code_mode', 'deferred', 'direct'].includes(String(item))),
  ],
  default_tools_approval_mode: [APPROVALS, isApproval],
  tools: [
    `a table of tools, each with an approval_mode of ${APPROVALS}`,
    (value) => tableOf(value, (tool) => isObject(tool) && isApproval(tool.approval_mode ?? 'auto')),
  ],
};

/** The keys that decide what runs, or where a request goes. */
export const LAUNCH_KEYS = [...Object.keys(STDIO), ...Object.keys(HTTP)];

/** False for an entry that only overrides another. */
export const definesServer = (entry: unknown): boolean =>
  valueAt(entry, 'command') !== undefined || valueAt(entry, 'url') !== undefined;

/** Why Codex would reject this entry once its layers are merged, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not a table';
  if (!definesServer(entry)) return 'it has no "command" or "url", here or in any other file that Codex reads';
  const [kind, own, other] = entry.command === undefined ? ['url', HTTP, STDIO] : ['command', STDIO, HTTP];
  const misplaced = Object.keys(other).find((key) => entry[key] !== undefined);
  if (misplaced) return `"${misplaced}" does not go with "${kind}"`;
  const wrong = Object.entries({ ...own, ...SHARED }).find(
    ([key, [, passes]]) => entry[key] !== undefined && !passes(entry[key]),
  );
  return wrong && `"${wrong[0]}" has to be ${wrong[1][0]}`;
}
