// Gemini CLI turns its policy files and several settings into one list of rules, of which the highest decides.
import type { Rule, Source, ToolRef } from '../../../shared/inventory/inventory.ts';
import { memoized } from '../../base/collections.ts';
import { entriesOf, isObject, isString, itemsOf, type JsonObject, stringsOf, valueAt } from '../../base/json.ts';
import { counts } from '../kit/config/scopes.ts';
import { type Config, type Item, unionAt, winnerAt } from './config.ts';
import { EXCLUDED } from './server-switches.ts';
import type { GeminiServer } from './servers.ts';
import { wireName } from './wire.ts';

export const EXCLUDE = ['tools', 'exclude'];
export const CORE = ['tools', 'core'];
export const ALLOWED = ['tools', 'allowed'];
export const ASKED = ['tools', 'confirmationRequired'];

const DECISIONS = ['allow', 'deny', 'ask_user'] as const;
const TIERS = { plugin: 2, user: 4, managed: 5 } as const;

export interface Policy extends Rule {
  decision: (typeof DECISIONS)[number];
  priority: number;
  toolName: string;
  mcpName?: string;
  annotations?: JsonObject;
  /** It holds only for some arguments. */
  narrow?: boolean;
  /** Where it is an item of a list in the settings. */
  item?: Item;
}

export function applies({ toolName, mcpName }: Policy, tool: ToolRef): boolean {
  if (mcpName !== undefined && (tool.server === null || (mcpName !== '*' && mcpName !== tool.server))) return false;
  const name = wireName(tool);
  if (toolName === '*' || toolName === name) return true;
  if (tool.server === null) return false;
  return toolName === 'mcp_*' || (toolName === `mcp_${tool.server}_*` && name.startsWith(toolName.slice(0, -1)));
}

/** Remembered, since every tool's policies are looked up under it, and a new string is slow to find. */
const wildcardOf = memoized((server: string | null) => `mcp_${server}_*`);

/** Every `toolName` with which a policy can apply to this tool. */
export const namesFor = (tool: ToolRef): string[] => ['*', wireName(tool), 'mcp_*', wildcardOf(tool.server)];

const qualified = (server: string, tool: string): string =>
  server === '*' && tool === '*' ? 'mcp_*' : `mcp_${server}_${tool}`;

function ruleFlaw(rule: unknown): string | undefined {
  const [toolName, priority] = [valueAt(rule, 'toolName'), valueAt(rule, 'priority')];
  if (![toolName].flat().every(isString)) return 'needs a toolName';
  if (!DECISIONS.some((decision) => decision === valueAt(rule, 'decision'))) {
    return `needs a decision out of ${DECISIONS.join(', ')}`;
  }
  const inRange = typeof priority === 'number' && Number.isInteger(priority) && priority >= 0 && priority <= 999;
  return inRange ? undefined : 'needs a whole priority from 0 to 999';
}

/** Whether a rule as written holds for the main agent of an interactive session in this mode. Null stands for anyone, in any. */
export function holdsIn(rule: unknown, mode: string | null): boolean {
  if (mode === null) return true;
  const modes = stringsOf(valueAt(rule, 'modes'));
  const elsewhere = valueAt(rule, 'subagent') !== undefined || valueAt(rule, 'interactive') === false;
  return !elsewhere && (modes.length === 0 || modes.includes(mode));
}

function policiesIn(config: Config, source: Source, tier: number, mode: string | null): Policy[] {
  const { error, value } = config.site.files.json(source.file);
  const rules = itemsOf(valueAt(value, 'rule'));
  const flawed = rules.findIndex(ruleFlaw);
  if (error || flawed !== -1) {
    const cause = error?.cause ?? `rule ${flawed + 1} ${ruleFlaw(rules[flawed])}`;
    const message = `Gemini CLI skips this whole policy file: ${cause}. Mend it to bring its rules back.`;
    config.problems.push({ kind: 'ignored', file: source.file, line: error?.line, column: error?.column, message });
    return [];
  }
  return rules.filter(isObject).flatMap((rule, index): Policy[] => {
    const modes = stringsOf(rule.modes);
    const decision = DECISIONS.find((known) => known === rule.decision);
    if (!decision || !holdsIn(rule, mode)) return [];
    if (source.scope === 'plugin' && (decision === 'allow' || modes.includes('yolo'))) return [];
    const mcpName = isString(rule.mcpName) ? rule.mcpName : undefined;
    return stringsOf([rule.toolName].flat()).map((name) => ({
      ...source,
      text: `Rule ${index + 1} (${decision} ${name})`,
      decision,
      priority: tier + Number(rule.priority) / 1000,
      toolName: mcpName ? qualified(mcpName, name) : name,
      mcpName,
      annotations: isObject(rule.toolAnnotations) ? rule.toolAnnotations : undefined,
      narrow: Boolean(rule.argsPattern || rule.commandPrefix || rule.commandRegex),
    }));
  });
}

/** A project's own policy folder is not among them: Gemini CLI does not read it. */
export function readPolicyFiles(config: Config, mode: string | null): Policy[] {
  const { site, locations, extensions } = config;
  const { join, resolve } = site.paths;
  const filesAt = (path: string): string[] =>
    path.endsWith('.toml')
      ? [path]
      : site.files.list(path).flatMap((name) => (name.endsWith('.toml') ? [join(path, name)] : []));
  const named = (key: string): string[] =>
    (winnerAt(config, [key])?.items ?? []).map(({ name }) =>
      resolve(
        site.project,
        name.replace(/^~(?=$|[\\/])/, () => locations.home),
      ),
    );
  const read = (scope: keyof typeof TIERS, paths: string[]): Policy[] =>
    (counts(site, scope) ? paths : [])
      .flatMap(filesAt)
      .flatMap((file) => policiesIn(config, { file, scope }, TIERS[scope], mode));
  const hasSystemPolicies = filesAt(locations.systemPolicies).length > 0;
  const chosen = named('policyPaths');
  return [
    ...read('managed', hasSystemPolicies ? [locations.systemPolicies] : named('adminPolicyPaths')),
    ...read('user', chosen.length > 0 ? chosen : [locations.userPolicies]),
    ...read(
      'plugin',
      extensions.map(({ policies }) => policies),
    ),
  ];
}

function fromSettings(config: Config, servers: readonly GeminiServer[]): Policy[] {
  const itemsAt = (path: string[]): Item[] => winnerAt(config, path)?.items ?? [];
  const policyOf = (item: Item, decision: Policy['decision'], priority: number): Policy => {
    const { file, scope, text, name } = item;
    return { file, scope, text, decision, priority, toolName: name, item };
  };
  // `run_shell_command(git)` stands for some commands only. Any other tool's brackets are ignored.
  const granting = (item: Item, priority: number): Policy => {
    const [, bare = item.name, argument] = /^([\w-]+)\((.*)\)$/.exec(item.name) ?? [];
    const toolName = bare === 'ShellTool' ? 'run_shell_command' : bare;
    const narrow = argument !== undefined && toolName === 'run_shell_command';
    return { ...policyOf(item, 'allow', priority), toolName, narrow };
  };
  const forServer = (item: Item, decision: Policy['decision'], priority: number): Policy => ({
    ...policyOf(item, decision, priority),
    toolName: qualified(item.name, '*'),
    mcpName: item.name,
    item: undefined,
  });
  const core = winnerAt(config, CORE);
  const outsideCore: Policy[] = core
    ? [
        {
          file: core.file,
          scope: core.scope,
          text: 'The list tools.core',
          decision: 'deny',
          priority: 4.24,
          toolName: '*',
        },
      ]
    : [];
  return [
    // A server that is named there does not start at all. `*` only hides the tools.
    ...itemsAt(EXCLUDED).flatMap((item) => (item.name === '*' ? [forServer(item, 'deny', 4.9)] : [])),
    ...unionAt(config, EXCLUDE).map((item) => policyOf(item, 'deny', 4.4)),
    ...itemsAt(ASKED).map((item) => policyOf(item, 'ask_user', 4.35)),
    ...itemsAt(ALLOWED).map((item) => granting(item, 4.3)),
    ...(core?.items ?? []).map((item) => granting(item, 4.25)),
    ...outsideCore,
    ...servers.flatMap(({ name, trustedBy }): Policy[] =>
      trustedBy
        ? [{ ...trustedBy, text: '"trust": true', decision: 'allow', priority: 4.2, toolName: qualified(name, '*') }]
        : [],
    ),
    ...itemsAt(['mcp', 'allowed']).map((item) => forServer(item, 'allow', 4.1)),
  ];
}

/** Those that hold in an interactive session in this mode, highest first. */
export const readPolicies = (config: Config, servers: readonly GeminiServer[], mode: string | null): Policy[] =>
  [...readPolicyFiles(config, mode), ...fromSettings(config, servers)].sort((a, b) => b.priority - a.priority);

export const fitsAnnotations = (policy: Policy, annotations: unknown): boolean =>
  entriesOf(policy.annotations).every(([key, wanted]) => valueAt(annotations, key) === wanted);
