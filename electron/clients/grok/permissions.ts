// Permission rules decide whether a call asks. None of them takes a tool out of the request or the search.

import type { Autonomy, Inventory, Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import { type Layer, setting } from '../kit/config/layers.ts';
import { counts } from '../kit/config/scopes.ts';
import { patternsUnder } from '../kit/rules/names.ts';
import { globIndex } from '../kit/rules/rule-index.ts';
import { type Config, readForeign, readsClaudeFiles } from './config.ts';
import { wireName } from './wire.ts';

export const ACTIONS = ['deny', 'ask', 'allow'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Permission extends Source {
  action: Action;
  /** The class of tools, in lower case, or `*`. */
  kind: string;
  pattern: string;
  /** Where it stands in one of Grok's own files. Null in Claude Code's. */
  item: { path: string[]; value: unknown } | null;
}

const CLASSES: ReadonlyMap<string, string> = new Map([
  ['run_terminal_command', 'Bash'],
  ['monitor', 'Bash'],
  ['search_replace', 'Edit'],
  ['write', 'Edit'],
  ['read_file', 'Read'],
  ['list_dir', 'Read'],
  ['grep', 'Grep'],
  ['web_fetch', 'WebFetch'],
  ['web_search', 'WebSearch'],
]);
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['mcptool', 'mcp'],
  ['write', 'edit'],
  ['glob', 'grep'],
  ['any', '*'],
]);
const ASKING = ['mcp', 'bash', 'edit', 'webfetch'];

const kindOf = ({ server, name }: ToolRef): string | undefined =>
  server === null ? CLASSES.get(name)?.toLowerCase() : 'mcp';

function parse(text: string): Pick<Permission, 'kind' | 'pattern'> {
  if (text.startsWith('mcp__')) {
    const rest = text.slice('mcp__'.length);
    return { kind: 'mcp', pattern: rest === '*' || rest.includes('__') ? rest : `${rest}__*` };
  }
  const [, name = text, pattern] = /^(\w+)\((.*)\)$/.exec(text) ?? [];
  return { kind: SYNONYMS.get(name.toLowerCase()) ?? name.toLowerCase(), pattern: pattern || '*' };
}

/** Grok ignores a file's `rules` once it has one of the short lists. */
const usesRules = (table: unknown): boolean =>
  valueAt(table, 'rules') !== undefined && ACTIONS.every((action) => valueAt(table, action) === undefined);

function permissionsIn({ file, scope, value }: Layer, native: boolean): Permission[] {
  const table = valueAt(value, native ? 'permission' : 'permissions');
  return ACTIONS.flatMap((action) => {
    const list = native && usesRules(table) ? 'rules' : action;
    return itemsOf(valueAt(table, list)).flatMap((value): Permission[] => {
      const common = { file, scope, action, item: native ? { path: ['permission', list], value } : null };
      if (isString(value)) return list === action ? [{ ...common, ...parse(value) }] : [];
      if (list !== 'rules' || valueAt(value, 'action') !== action) return [];
      return [{ ...common, ...parse(`${valueAt(value, 'tool') ?? 'any'}(${valueAt(value, 'pattern') ?? ''})`) }];
    });
  });
}

/** The item that gives one tool this action, in the form that its file already uses. */
export function itemFor(tool: ToolRef, action: Action, fileValue: unknown): Permission['item'] {
  const kind = kindOf(tool);
  if (kind === undefined) return null;
  if (usesRules(valueAt(fileValue, 'permission'))) {
    const value = { action, tool: kind, ...(tool.server !== null && { pattern: wireName(tool) }) };
    return { path: ['permission', 'rules'], value };
  }
  const value = tool.server === null ? CLASSES.get(tool.name) : `MCPTool(${wireName(tool)})`;
  return { path: ['permission', action], value };
}

/** Strongest first. */
export function claudeSettings(config: Config): Layer[] {
  const { site, locations, trusted } = config;
  const { join } = site.paths;
  const pair = (folder: string, own: Source['scope'], shared: Source['scope']): Source[] => [
    { file: join(folder, '.claude', 'settings.local.json'), scope: own },
    { file: join(folder, '.claude', 'settings.json'), scope: shared },
  ];
  const inProject = trusted ? locations.folders.flatMap((folder) => pair(folder, 'local', 'project')) : [];
  return (readsClaudeFiles(config) ? [...inProject, ...pair(site.environment.home, 'user', 'user')] : [])
    .filter(({ scope }) => counts(site, scope))
    .map((source) => ({ ...source, value: readForeign(config, source.file) }));
}

const MODE_NOTES: ReadonlyMap<string, string> = new Map([
  ['default', 'A tool that no rule allows asks first, unless it is a built-in that only reads.'],
  ['acceptEdits', 'Edits to files run unasked. Any other tool that no rule allows asks first.'],
  ['auto', 'A check by the model decides whether a tool that no rule allows has to ask.'],
  ['dontAsk', 'A call that would have to ask is refused.'],
  ['always-approve', 'Every tool that no rule denies runs unasked.'],
]);

export class Permissions {
  readonly mode: Inventory['mode'];
  private readonly patterns: string[];
  private readonly named: (name: string) => Permission[];

  constructor(config: Config) {
    const claude = claudeSettings(config);
    const own = [...config.layers, ...(config.trusted ? config.project : [])];
    const all = [
      ...own.flatMap((layer) => permissionsIn(layer, true)),
      ...claude.flatMap((layer) => permissionsIn(layer, false)),
    ];
    this.patterns = all.filter(({ kind }) => kind === 'mcp' || kind === '*').map(({ pattern }) => pattern);
    this.named = globIndex(all, ({ pattern }) => pattern);
    const modes = [
      setting(config.layers, 'ui', 'permission_mode'),
      ...claude.map(({ value }) => valueAt(value, 'permissions', 'defaultMode')),
    ];
    const chosen = modes.find(isString)?.replace('bypassPermissions', 'always-approve') ?? '';
    const name = MODE_NOTES.has(chosen) ? chosen : 'default';
    this.mode = { name, note: MODE_NOTES.get(name) ?? '' };
  }

  /** Whole names too, since only the list of hidden tools gives a server its named tools. */
  patternsOn(server: string): string[] {
    const prefix = wireName({ server, name: '' });
    const own = this.patterns.filter((pattern) => pattern.startsWith(prefix) && pattern !== `${prefix}*`);
    return [...new Set([...own, ...patternsUnder(prefix, this.patterns)])];
  }

  /** The rules that cover every call of this tool. */
  matching(tool: ToolRef, action: Action): Permission[] {
    const own = kindOf(tool);
    const covers = ({ kind, pattern }: Permission): boolean =>
      (kind === own || kind === '*') && (own === 'mcp' || pattern === '*');
    return own === undefined ? [] : this.named(wireName(tool)).filter((rule) => rule.action === action && covers(rule));
  }

  autonomy(tool: ToolRef): Autonomy {
    const has = (action: Action): boolean => this.matching(tool, action).length > 0;
    const [kind = '', mode] = [kindOf(tool), this.mode.name];
    if (has('deny')) return 'refused';
    if (mode === 'always-approve') return 'runs';
    const asksByDefault = ASKING.includes(kind) && !(kind === 'edit' && mode === 'acceptEdits');
    if (!has('ask') && (has('allow') || !asksByDefault)) return 'runs';
    return mode === 'dontAsk' ? 'refused' : 'asks';
  }
}
