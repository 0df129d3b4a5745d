import type { Rule, Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { groupedBy, lazy, memoized } from '../../base/collections.ts';
import { entriesOf, isObject, isString, itemsOf, valueAt } from '../../base/json.ts';
import { parseJsonc } from '../../files/jsonc/parse.ts';
import type { Verdict } from '../kit/client.ts';
import { type Layer, ruleOf } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { sanitise } from '../kit/rules/names.ts';
import { globIndex } from '../kit/rules/rule-index.ts';
import type { Config } from './config.ts';
import { type Effect, isEffect, WITHOUT_PATTERNS } from './config-check.ts';
import type { Major } from './locations.ts';
import type { Agent } from './main-agent.ts';
import { pluginOfTool, RULES_PLUGIN, removalOf } from './own-plugins.ts';
import { ToolPolicies } from './tool-policies.ts';

export interface PermissionRule extends Rule {
  /** The tools that it matches, with `*` and `?` as wildcards. */
  name: string;
  /** The arguments that it matches. Only a deny of `*` removes a tool. */
  pattern: string;
  effect: Effect;
  /** `tools`, `permission` and `permissions` hold rules. Built-in defaults have no path. */
  form: 'tools' | 'permission' | 'permissions' | 'default';
  /** The key that holds the rule, or the array that holds `item`. */
  path: string[];
  item?: unknown;
}

const EDITING = ['write', 'patch', 'apply_patch'];
const RENAMED_IN_2 = new Map([
  ['bash', 'shell'],
  ['task', 'subagent'],
]);

export const prefixOf = (server: string): string => `${sanitise(server)}_`;

/** The rule name for all of a server's tools. */
export const wildcardOf = (server: string): string => `${prefixOf(server)}*`;

/** Remembered, since a review looks each name up in the rules of eight readings, and a new string is slow to find. */
const wireNamesOf = memoized((server: string) => memoized((name: string) => prefixOf(server) + sanitise(name)));

export const wireName = ({ server, name }: ToolRef): string => (server === null ? name : wireNamesOf(server)(name));

export const ruleName = (tool: ToolRef): string =>
  tool.server === null && EDITING.includes(tool.name) ? 'edit' : wireName(tool);

/** The key to write for a rule name: the spelling that both releases understand. */
export const keyFor = (name: string): string => [...RENAMED_IN_2].find(([, renamed]) => renamed === name)?.[0] ?? name;

/**
 * Another key for the same tool, with `?` for one character. It goes last where the plain key is
 * taken by a person's own rule, or would keep an earlier place and lose.
 */
export const aliasOf = (name: string): string =>
  name.includes('_') ? name.replace('_', '?') : `${name.slice(0, -1)}?`;

function nameOf(key: string, major: Major, form: PermissionRule['form']): string {
  if (major === 1) return form === 'tools' && (key === 'write' || key === 'patch') ? 'edit' : key;
  return EDITING.includes(key) ? 'edit' : (RENAMED_IN_2.get(key) ?? key);
}

/** The rules under one key. OpenCode 1 merges files key by key. */
interface Group {
  /** As written, and with the editing keys of `tools` made one. */
  key: string;
  name: string;
  /** Given as one effect, so it replaces what an earlier file says, where an object would add to it. */
  whole: boolean;
  rules: PermissionRule[];
}

function groupsIn({ file, scope, value }: Layer, major: Major, block: string[], form: 'tools' | 'permission'): Group[] {
  const written = valueAt(value, ...block, form);
  const entries: [string, unknown][] = isString(written) ? [['*', written]] : entriesOf(written);
  return entries.map(([key, given]) => {
    const name = nameOf(key, major, form);
    const stated = form === 'tools' ? (typeof given === 'boolean' ? (given ? 'allow' : 'deny') : null) : given;
    // OpenCode 1 does not start with patterns under such a key, so the tool is not on.
    const effects = major === 1 && isObject(stated) && WITHOUT_PATTERNS[1].includes(key) ? 'deny' : stated;
    const patterns: [string, unknown][] = isString(effects) ? [['*', effects]] : entriesOf(effects);
    const text = `${[...block, form].join('.')}: ${isString(written) ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(given)}`;
    const rules = patterns.flatMap(([pattern, effect]): PermissionRule[] =>
      isEffect(effect) ? [{ file, scope, text, name, pattern, effect, form, path: [...block, form, key] }] : [],
    );
    return { key, name: nameOf(key, 1, form), whole: isString(effects), rules };
  });
}

function nativeRules({ file, scope, value }: Layer, block: string[]): PermissionRule[] {
  const path = [...block, 'permissions'];
  return itemsOf(valueAt(value, ...path)).flatMap((item): PermissionRule[] => {
    const [name, pattern, effect] = ['action', 'resource', 'effect'].map((key) => valueAt(item, key));
    if (!isString(name) || !isString(pattern) || !isEffect(effect)) return [];
    const text = `${path.join('.')}: ${JSON.stringify(item)}`;
    return [{ file, scope, text, name, pattern, effect, form: 'permissions', path, item }];
  });
}

/** A key keeps the place where it first appeared, and takes the last value. */
function mergeByKey(groups: Group[], by: 'key' | 'name' = 'name'): Group[] {
  const merged = new Map<string, Group>();
  for (const group of groups) {
    const earlier = merged.get(group[by]);
    const adds = earlier && !earlier.whole && !group.whole;
    const byPattern = adds && new Map([...earlier.rules, ...group.rules].map((rule) => [rule.pattern, rule]));
    merged.set(group[by], byPattern ? { ...group, rules: [...byPattern.values()] } : group);
  }
  return [...merged.values()];
}

const flatten = (groups: Group[]): PermissionRule[] => groups.flatMap((group) => group.rules);

const groupsOf = (layer: Layer, major: Major, block: string[]): Group[] => [
  ...groupsIn(layer, major, block, 'tools'),
  ...groupsIn(layer, major, block, 'permission'),
];

function rulesOf1({ layers, site }: Config, { name: agent }: Agent): PermissionRule[] {
  const variable = 'OPENCODE_PERMISSION';
  const permission = parseJsonc((counts(site, 'environment') && site.environment.variables[variable]) || '').value;
  const all: Layer[] = [...layers, { file: variable, scope: 'environment', value: { permission } }];
  const top = [
    ...mergeByKey(
      layers.flatMap((layer) => groupsIn(layer, 1, [], 'tools')),
      'key',
    ),
    ...mergeByKey(all.flatMap((layer) => groupsIn(layer, 1, [], 'permission'))),
  ];
  const own = ['agent', 'mode'].flatMap((key) =>
    mergeByKey(layers.flatMap((layer) => mergeByKey(groupsOf(layer, 1, [key, agent])))),
  );
  return [...flatten(mergeByKey(top)), ...flatten(mergeByKey(own))];
}

function rulesOf2({ layers }: Config, { blocks }: Agent): PermissionRule[] {
  const own = blocks.flatMap(({ layer, path }) =>
    path[0] === 'agents' ? nativeRules(layer, path) : flatten(mergeByKey(groupsOf(layer, 2, path))),
  );
  return [...layers.flatMap((layer) => rulesUnder(layer, 2, [])), ...own];
}

export const rulesUnder = (layer: Layer, major: Major, block: string[]): PermissionRule[] => [
  ...flatten(groupsOf(layer, major, block)),
  ...nativeRules(layer, block),
];

function everyRuleIn(layer: Layer, major: Major, agent: string): PermissionRule[] {
  return [[], ['agent', agent], ['mode', agent], ['agents', agent]].flatMap((block) => rulesUnder(layer, major, block));
}

const BUILT_IN: Source = { file: 'OpenCode', scope: 'environment' };
const byDefault = (name: string, pattern: string, effect: Effect): PermissionRule => ({
  ...BUILT_IN,
  text: 'its default',
  name,
  pattern,
  effect,
  form: 'default',
  path: [],
});
const DEFAULTS = [
  byDefault('*', '*', 'allow'),
  byDefault('read', '*.env', 'ask'),
  byDefault('read', '*.env.*', 'ask'),
  byDefault('read', '*.env.example', 'allow'),
];

/** What each of OpenCode's own agents is denied before any file has its say. */
const WITHHELD: Readonly<Record<string, Record<Major, string[]>>> = {
  plan: { 1: ['edit'], 2: ['edit'] },
  general: { 1: ['question', 'todowrite'], 2: ['question', 'subagent'] },
  explore: { 1: ['*'], 2: ['*'] },
  compaction: { 1: ['*'], 2: [] },
  title: { 1: ['*'], 2: ['*'] },
  summary: { 1: ['*'], 2: ['*'] },
};
const EXPLORING = ['bash', 'shell', 'grep', 'glob', 'list', 'webfetch', 'websearch', 'read'];

function defaultsOf({ name, builtIn }: Agent, major: Major): PermissionRule[] {
  const denied = builtIn ? (WITHHELD[name]?.[major] ?? []) : major === 1 ? ['question'] : [];
  return [
    ...DEFAULTS,
    ...denied.map((tool) => byDefault(tool, '*', 'deny')),
    ...(builtIn && name === 'plan'
      ? [byDefault('edit', major === 1 ? '.opencode/plans/*.md' : '~/.opencode/plan/*', 'allow')]
      : []),
    ...(builtIn && name === 'plan' && major === 1 ? [byDefault('task', 'general', 'deny')] : []),
    ...(builtIn && name === 'explore' ? EXPLORING.map((tool) => byDefault(tool, '*', 'allow')) : []),
  ];
}

const AUTONOMY = { allow: 'runs', ask: 'asks', deny: 'refused' } as const;
const NO_PATTERNS: Verdict['byArgument'] = new Map();

/** The main agent's rules, in order. The last that matches wins. */
export class Rules {
  readonly agent: string;
  readonly all: PermissionRule[];
  /** Those that match a rule name, in order. */
  readonly matching: (name: string) => PermissionRule[];
  readonly policies: ToolPolicies;
  /** What keeps every written permission from counting. */
  private readonly voidedBy: Rule | null;
  private readonly byName: () => ReadonlyMap<string, PermissionRule[]>;

  constructor(
    private readonly config: Config,
    agent = config.agent,
  ) {
    this.agent = agent.name;
    this.policies = new ToolPolicies(config);
    this.voidedBy = removalOf(config, RULES_PLUGIN);
    this.all = this.voidedBy
      ? DEFAULTS
      : [...defaultsOf(agent, config.major), ...(config.major === 1 ? rulesOf1 : rulesOf2)(config, agent)];
    this.matching = globIndex(this.all, ({ name }) => name);
    const written = (): PermissionRule[] =>
      config.layers.flatMap((layer) => everyRuleIn(layer, config.major, this.agent));
    this.byName = lazy(() => groupedBy(written(), ({ name }) => name));
  }

  /** The rules written under these names, also those that a later file's key replaces. */
  written(names: readonly string[]): PermissionRule[] {
    return names.flatMap((name) => this.byName().get(name) ?? []);
  }

  verdict(tool: ToolRef): Verdict {
    const name = ruleName(tool);
    const rules = this.matching(name);
    const last = rules.at(-1);
    const general = rules.filter((rule) => rule.pattern === '*');
    const denied = last?.pattern === '*' && last.effect === 'deny';
    const deciding = denied ? general.findLast((rule) => rule.effect !== 'deny') : general.at(-1);
    const narrower = rules.slice(deciding ? rules.indexOf(deciding) : 0).filter((rule) => rule.pattern !== '*');
    const removal = tool.server === null ? removalOf(this.config, pluginOfTool(tool.name)) : null;
    const policy = this.policies.refusing(tool, name);
    return {
      offBy: removal ?? (denied ? ruleOf(last) : null),
      onBy: !denied && last && last.form !== 'default' ? ruleOf(last) : this.voidedBy,
      autonomy: policy ? 'refused' : AUTONOMY[deciding?.effect ?? 'allow'],
      refusedBy: policy && ruleOf(policy),
      byArgument:
        narrower.length === 0
          ? NO_PATTERNS
          : new Map(narrower.map(({ pattern, effect }) => [pattern, AUTONOMY[effect]])),
    };
  }

  /** The deny of all a server's tools, present and future, unless a later rule lets one through. */
  muting(server: string): PermissionRule | undefined {
    const prefix = prefixOf(server);
    const names = [wildcardOf(server), aliasOf(wildcardOf(server))];
    const index = this.all.findLastIndex((rule) => names.includes(rule.name) && rule.pattern === '*');
    const mayReach = ({ name }: PermissionRule): boolean => {
      const fixed = name.split(/[*?]/, 1)[0] ?? '';
      return fixed.startsWith(prefix) || (fixed !== name && prefix.startsWith(fixed));
    };
    const reopened = this.all.slice(index + 1).some((rule) => rule.effect !== 'deny' && mayReach(rule));
    return this.all[index]?.effect === 'deny' && !reopened ? this.all[index] : undefined;
  }
}
