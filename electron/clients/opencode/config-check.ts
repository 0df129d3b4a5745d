import { entriesOf, isObject, isString, valueAt } from '../../base/json.ts';
import {
  either,
  FLAG,
  type KeyChecks,
  keyFlaw,
  LIST,
  listOf,
  NUMBER,
  OBJECT,
  oneOf,
  POSITIVE,
  TEXT,
  TEXTS,
} from '../kit/config/checks.ts';
import type { Major } from './locations.ts';

const EFFECTS = ['allow', 'ask', 'deny'] as const;
export type Effect = (typeof EFFECTS)[number];

export const isEffect = (value: unknown): value is Effect => EFFECTS.some((effect) => effect === value);

const SERVER: KeyChecks = [
  [FLAG, 'enabled disabled codemode'],
  [either(POSITIVE, OBJECT), 'timeout'],
];
const LOCAL: KeyChecks = [
  [OBJECT, 'environment'],
  [TEXT, 'environment.* cwd'],
];
const REMOTE: KeyChecks = [
  [OBJECT, 'headers'],
  [either(OBJECT, ['false', (value) => value === false]), 'oauth'],
  [TEXT, 'headers.* oauth.clientId oauth.clientSecret oauth.scope oauth.redirectUri'],
  [POSITIVE, 'oauth.callbackPort'],
];

export const nameFlaw = (name: string): string | undefined =>
  name === '__proto__' ? 'OpenCode skips a server of this name' : undefined;

/** Why this is not a whole server entry, if so. */
export function entryFlaw(entry: unknown): string | undefined {
  if (!isObject(entry)) return 'it is not an object';
  const { type, command, url } = entry;
  if (type === 'local')
    return TEXTS[1](command) ? keyFlaw(entry, [...SERVER, ...LOCAL]) : '"command" has to be a list of strings';
  if (type !== 'remote') return '"type" has to be "local" or "remote"';
  return isString(url) ? keyFlaw(entry, [...SERVER, ...REMOTE]) : 'it has no "url"';
}

/** `mcp.servers` and `mcp.timeout` belong to the native shape, unless they are themselves servers. */
export const isNativeKey = (name: string, value: unknown): boolean =>
  (name === 'servers' || name === 'timeout') &&
  !isString(valueAt(value, 'type')) &&
  typeof valueAt(value, 'enabled') !== 'boolean';

/** An entry that only moves the switch of one in another file. */
export const isSwitchOnly = (entry: unknown): boolean =>
  typeof valueAt(entry, 'enabled') === 'boolean' && !!entryFlaw(entry);

/** The keys that take no patterns. OpenCode 2 minds that only in an agent's block. */
export const WITHOUT_PATTERNS = {
  1: ['doom_loop', 'question', 'todowrite', 'webfetch', 'websearch'],
  2: ['doom_loop', 'question', 'websearch'],
};

/** For the top of a file, or one agent's block. */
function rulesFlaw(block: unknown, major: Major): string | undefined {
  if (!isObject(block)) return undefined;
  const { permission = {}, tools = {} } = block;
  const isRule = (rule: unknown): boolean => isEffect(rule) || (isObject(rule) && Object.values(rule).every(isEffect));
  if (!isEffect(permission) && !(isObject(permission) && Object.values(permission).every(isRule))) {
    return 'Each rule in "permission" has to be "allow", "ask" or "deny"';
  }
  const split = WITHOUT_PATTERNS[major].find((name) => isObject(valueAt(permission, name)));
  if (split) return `"${split}" in "permission" takes no patterns, and has to be "allow", "ask" or "deny"`;
  const switches = isObject(tools) && Object.values(tools).every((on) => typeof on === 'boolean');
  return switches ? undefined : 'Each value in "tools" has to be true or false';
}

const COLOURS = oneOf('primary', 'secondary', 'accent', 'success', 'warning', 'error', 'info');
const ANY_AGENT: KeyChecks = [
  [oneOf('subagent', 'primary', 'all'), 'mode'],
  [TEXT, 'description'],
  [FLAG, 'hidden'],
  [POSITIVE, 'steps'],
];
const isNativeRule = (rule: unknown): boolean =>
  isString(valueAt(rule, 'action')) && isString(valueAt(rule, 'resource')) && isEffect(valueAt(rule, 'effect'));
const NATIVE_AGENT: KeyChecks = [
  ...ANY_AGENT,
  [TEXT, 'system'],
  [FLAG, 'disabled'],
  [listOf('rules with "action", "resource" and "effect"', isNativeRule), 'permissions'],
];
const AGENT: KeyChecks = [
  ...ANY_AGENT,
  [TEXT, 'model variant prompt'],
  [FLAG, 'disable'],
  [NUMBER, 'temperature top_p'],
  [POSITIVE, 'maxSteps'],
  [OBJECT, 'options'],
  [either(['as in "#ff5733"', (value) => isString(value) && /^#[\da-f]{6}$/i.test(value)], COLOURS), 'color'],
];

/** `key` is the one that the agent's block stands under: `agents` holds those in the shape of release 2. */
export function agentFlaw(block: unknown, key: string, major: Major): string | undefined {
  if (!isObject(block)) return 'An agent has to be an object';
  return key === 'agents' ? keyFlaw(block, NATIVE_AGENT) : (keyFlaw(block, AGENT) ?? rulesFlaw(block, major));
}

const TOP_OF_1: KeyChecks = [
  [TEXT, '$schema shell small_model default_agent username command.*.template'],
  [either(TEXT, OBJECT), 'model'],
  [OBJECT, 'mcp agent mode command command.* provider provider.* server watcher compaction experimental'],
  [FLAG, 'snapshot autoshare compaction.auto compaction.prune'],
  [TEXTS, 'instructions disabled_providers enabled_providers watcher.ignore'],
  [LIST, 'plugin'],
  [either(FLAG, OBJECT), 'formatter lsp'],
  [either(FLAG, oneOf('notify')), 'autoupdate'],
  [oneOf('manual', 'auto', 'disabled'), 'share'],
  [oneOf('DEBUG', 'INFO', 'WARN', 'ERROR'), 'logLevel'],
  [POSITIVE, 'experimental.mcp_timeout'],
  [
    ['"permission", since this key belongs to OpenCode 2', () => false],
    'permissions agent.*.permissions agents.*.permissions mode.*.permissions',
  ],
];

/** Why OpenCode 1 would turn down a file that parses, if so. */
export function typeFlaw(config: unknown): string | undefined {
  if (!isObject(config)) return undefined;
  const agents = [config.agent, config.mode].flatMap(entriesOf).map(([, block]) => agentFlaw(block, 'agent', 1));
  const flaw = keyFlaw(config, TOP_OF_1) ?? rulesFlaw(config, 1) ?? agents.find(Boolean);
  if (flaw) return flaw;
  const wrong = entriesOf(config.mcp).find(
    ([name, entry]) => !isNativeKey(name, entry) && !isSwitchOnly(entry) && entryFlaw(entry),
  );
  return wrong && `The server "${wrong[0]}" is malformed: ${entryFlaw(wrong[1])}`;
}
