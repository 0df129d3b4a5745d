import { entriesOf, isObject, isString, valueAt } from '../../base/json.ts';
import {
  type Check,
  FLAG,
  type KeyChecks,
  keyFlaw,
  listOf,
  oneOf,
  POSITIVE,
  TABLE,
  TEXT,
  TEXTS,
  WHOLE,
} from '../kit/config/checks.ts';
import { isTextMap } from '../kit/config/entry-fields.ts';

const APPROVAL = oneOf('auto', 'prompt', 'writes', 'approve');
const SECONDS: Check = ['a number from 0', (value) => typeof value === 'number' && value >= 0];
const isVariable = (item: unknown): boolean =>
  isString(item) ||
  (isString(valueAt(item, 'name')) &&
    entriesOf(item).every(
      ([key, value]) => key === 'name' || (key === 'source' && (value === 'local' || value === 'remote')),
    ));

const KEYS: KeyChecks = [
  [TABLE, 'oauth tools tools.*'],
  [['a table of strings', isTextMap], 'env http_headers env_http_headers'],
  [TEXT, 'command cwd url bearer_token_env_var name environment_id oauth_resource oauth.client_id'],
  [['a command', (value) => isString(value) && value.trim() !== ''], 'http_headers_helper'],
  [TEXTS, 'args enabled_tools disabled_tools scopes'],
  [FLAG, 'enabled required supports_parallel_tool_calls'],
  [SECONDS, 'startup_timeout_sec tool_timeout_sec'],
  [WHOLE, 'startup_timeout_ms oauth.callback_port'],
  [POSITIVE, 'tool_input_schema_max_bytes tools.*.output_token_limit'],
  [APPROVAL, 'default_tools_approval_mode tools.*.approval_mode'],
  [oneOf('oauth', 'chatgpt', 'ema_auth'), 'auth'],
  [listOf('names, or of tables with a name and a source', isVariable), 'env_vars'],
  [listOf('"code_mode", "deferred" or "direct"', oneOf('code_mode', 'deferred', 'direct')[1]), 'omit_tools_from'],
];

const STDIO = ['command', 'args', 'env', 'env_vars', 'cwd'];
const HTTP = ['url', 'http_headers', 'env_http_headers', 'bearer_token_env_var', 'http_headers_helper'];
const SIGN_IN = ['oauth', 'oauth_resource', 'auth'];

/** The keys that decide what runs, or where a request goes. */
export const LAUNCH_KEYS = [...STDIO, ...HTTP];

export const nameFlaw = (name: string): string | undefined =>
  /^[\w:@/.-]+$/.test(name)
    ? undefined
    : 'Codex starts only servers whose names are made of letters, digits and _ : @ / . -';

/** False for an entry that only overrides another. */
export const definesServer = (entry: unknown): boolean =>
  valueAt(entry, 'command') !== undefined || valueAt(entry, 'url') !== undefined;

/** Why Codex would reject this entry once its layers are merged, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not a table';
  if (!definesServer(entry)) return 'it has no "command" or "url", here or in any other file that Codex reads';
  if (entry.bearer_token !== undefined)
    return '"bearer_token" has to become "bearer_token_env_var", with the name of a variable';
  const [kind, foreign] = entry.command === undefined ? ['url', STDIO] : ['command', [...HTTP, ...SIGN_IN]];
  const misplaced = foreign.find((key) => entry[key] !== undefined);
  return misplaced ? `"${misplaced}" does not go with "${kind}"` : keyFlaw(entry, KEYS);
}
