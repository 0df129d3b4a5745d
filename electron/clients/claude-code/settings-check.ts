import { isObject, isString, valueAt } from '../../json.ts';

export const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'];

type Check = readonly [expected: string, passes: (value: unknown) => boolean];

const text: Check = ['text', isString];
const flag: Check = ['true or false', (value) => typeof value === 'boolean'];
const number: Check = ['a number', (value) => typeof value === 'number'];
const object: Check = ['an object', isObject];
const list: Check = ['a list', Array.isArray];
const names: Check = ['a list of names', (value) => !Array.isArray(value) || value.every(isString)];

/** The keys known to void the whole file when their type is wrong. Claude Code forgives some others. */
const CHECKS: Readonly<Record<string, Check>> = {
  $schema: text,
  alwaysThinkingEnabled: flag,
  apiKeyHelper: text,
  attribution: object,
  cleanupPeriodDays: number,
  disabledMcpjsonServers: names,
  enableAllProjectMcpServers: flag,
  enabledMcpjsonServers: names,
  enabledPlugins: object,
  env: object,
  includeCoAuthoredBy: flag,
  language: text,
  model: text,
  outputStyle: text,
  permissions: object,
  'permissions.additionalDirectories': list,
  'permissions.allow': list,
  'permissions.ask': list,
  'permissions.defaultMode': [`one of ${MODES.join(', ')}`, (value) => isString(value) && MODES.includes(value)],
  'permissions.deny': list,
  sandbox: object,
  statusLine: object,
};

/** Why Claude Code would ignore a settings file that parses, if so. */
export function voidingFlaw(settings: unknown): string | undefined {
  for (const [key, [expected, passes]] of Object.entries(CHECKS)) {
    const value = valueAt(settings, ...key.split('.'));
    if (value !== undefined && !passes(value)) return `"${key}" has to be ${expected}`;
  }
  return undefined;
}
