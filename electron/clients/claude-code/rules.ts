import type { Autonomy, Rule, ToolRef } from '../../../shared/inventory/inventory.ts';
import { isString, stringsOf, valueAt } from '../../base/json.ts';
import type { Verdict } from '../kit/client.ts';
import { type Layer, ruleOf, setting } from '../kit/config/layers.ts';
import { matchesGlob, sanitise } from '../kit/rules/names.ts';
import { EDITING, FORMER_NAMES, NEEDS_PERMISSION } from './builtins.ts';
import { type Config, restriction } from './config.ts';
import { type MainAgent, mainAgentOf } from './main-agent.ts';
import { cleanText } from './wire.ts';

const MANAGED_ONLY = 'allowManagedPermissionRulesOnly';

type Effect = 'deny' | 'ask' | 'allow';

export interface PermissionRule extends Rule {
  /** The rule without the "(*)" that changes nothing, and under a built-in's present name. */
  pattern: string;
}

export function serverRule(server: string): string {
  const name = sanitise(server);
  return `mcp__${server.startsWith('claude.ai ') ? name.replace(/_+/g, '_').replace(/^_|_$/g, '') : name}`;
}

export const wireName = ({ server, name }: ToolRef): string =>
  server === null ? name : `${serverRule(server)}__${sanitise(cleanText(name))}`;

function patternOf(text: string): string {
  const name = text.startsWith('mcp__') ? text : text.replace(/\(\*\)$/, '');
  return FORMER_NAMES.get(name) ?? name;
}

/** Claude Code skips any other rule, and in a terminal stops to say so. */
export const isSound = (rule: string): boolean =>
  rule.startsWith('mcp__') ? !/[()]/.test(rule) : /^[^a-z()][^()]*(?:\(.+\))?$/s.test(rule);

/** One effect's rules from every file. Exact names are looked up, since there may be thousands. */
class RuleList {
  /** Of every rule, each once. */
  readonly patterns = new Set<string>();
  readonly byPattern = new Map<string, PermissionRule[]>();
  /** Those such as `Agent(Plan)`, by their text. */
  readonly byArgument = new Map<string, PermissionRule[]>();
  private readonly wildcards: PermissionRule[] = [];
  /** Rules such as `Bash(**)`, whose argument pattern takes in every command. */
  readonly everyCommand: PermissionRule[] = [];

  constructor(layers: Layer[], effect: Effect) {
    for (const { file, scope, value } of layers.toReversed()) {
      for (const text of stringsOf(valueAt(value, 'permissions', effect))) {
        const rule = { file, scope, text, pattern: patternOf(text) };
        this.patterns.add(rule.pattern);
        if (/^Bash\([*\s]+\)$/.test(rule.pattern) && text.includes('*')) this.everyCommand.push(rule);
        // A rule for some arguments only never removes a tool. An allow must name its server in full.
        if (rule.pattern.includes('(')) this.byArgument.set(text, [...(this.byArgument.get(text) ?? []), rule]);
        else if (!rule.pattern.includes('*'))
          this.byPattern.set(rule.pattern, [...(this.byPattern.get(rule.pattern) ?? []), rule]);
        else if (effect !== 'allow' || /^mcp__[^*]+__/.test(text)) this.wildcards.push(rule);
      }
    }
  }

  matching(tool: ToolRef): PermissionRule[] {
    if (this.byPattern.size + this.wildcards.length === 0) return [];
    const name = wireName(tool);
    // "mcp__a" also covers a server called "a__b", since the two cannot be told apart in a name.
    const servers = tool.server === null ? [] : [serverRule(tool.server), name.split('__', 2).join('__')];
    return [
      ...[...new Set([name, ...servers])].flatMap((pattern) => this.byPattern.get(pattern) ?? []),
      ...this.wildcards.filter((rule) => matchesGlob(rule.pattern, name, false)),
    ];
  }
}

const MODE_NOTES: Readonly<Record<string, readonly [string, string]>> = {
  default: [
    'Default',
    'Claude Code reads files without asking, and asks before edits, commands and MCP tools that no rule allows.',
  ],
  acceptEdits: [
    'Accept edits',
    'Claude Code reads and edits files without asking, and asks before commands and MCP tools that no rule allows.',
  ],
  plan: ['Plan', 'Claude Code only reads. It refuses edits and MCP tools, even allowed ones.'],
  auto: ['Auto', 'Claude Code runs what its own safety check passes, and asks only where a rule says so.'],
  dontAsk: ["Don't ask", 'Claude Code runs what a rule allows, and refuses what it would have asked about.'],
  bypassPermissions: [
    'Bypass permissions',
    'Claude Code runs everything without asking, except where a rule says to ask.',
  ],
};

const STARTS_IN_AUTO =
  'In a terminal it starts in auto mode, where its own safety check answers for you unless a rule says to ask.';

/** An agent's lists take a whole name or a whole server, and no other wildcard. */
function isListed(names: string[], tool: ToolRef): boolean {
  const servers = tool.server === null ? [] : [serverRule(tool.server), `${serverRule(tool.server)}__*`];
  return [wireName(tool), ...servers].some((name) => names.some((listed) => patternOf(listed) === name));
}

export class Rules {
  readonly agent: MainAgent | undefined;
  readonly deny: RuleList;
  readonly ask: RuleList;
  readonly allow: RuleList;
  private readonly modeId: string;
  readonly managedOnly: Rule | null;

  constructor(config: Config) {
    const managed = config.settings.filter(({ scope }) => scope === 'managed');
    const exclusive = restriction(config, MANAGED_ONLY);
    const layers = exclusive ? managed : config.settings;
    this.managedOnly = exclusive ? { file: exclusive.file, scope: 'managed', text: `${MANAGED_ONLY}: true` } : null;
    this.agent = mainAgentOf(config);
    this.deny = new RuleList(layers, 'deny');
    this.ask = new RuleList(layers, 'ask');
    this.allow = new RuleList(layers, 'allow');
    const mode = setting(config.settings, 'permissions', 'defaultMode');
    this.modeId = isString(mode) && Object.hasOwn(MODE_NOTES, mode) ? mode : 'default';
  }

  /** Where no file names a mode, Runs and Asks are those of the stricter one, which holds for scripts and for a person who leaves auto mode. */
  modeNote(startsInAuto: boolean): { name: string; note: string } {
    const [name = '', note = ''] = MODE_NOTES[this.modeId] ?? [];
    return { name, note: startsInAuto && this.modeId === 'default' ? `${note} ${STARTS_IN_AUTO}` : note };
  }

  autonomyChoices(): Autonomy[] {
    if (this.modeId === 'plan') return [];
    return this.modeId === 'dontAsk' ? ['runs'] : ['runs', 'asks'];
  }

  /** Every name and wildcard by which a rule, or the main agent, goes for whole tools. */
  names(): string[] {
    const patterns = [this.deny, this.ask, this.allow].flatMap((list) => [...list.patterns]);
    return [...patterns, ...(this.agent?.disallowed ?? [])].filter((pattern) => !pattern.includes('('));
  }

  verdict(tool: ToolRef): Verdict {
    // With every command denied, Bash is still sent and Monitor is not.
    const idle = tool.server === null && tool.name === 'Monitor' ? this.deny.everyCommand : [];
    const denies = [...this.deny.matching(tool), ...idle];
    const ask = this.ask.matching(tool).at(-1);
    const rule = denies.find(({ scope }) => scope === 'managed') ?? denies[0];
    return {
      offBy: this.withheldBy(tool) ?? (rule ? ruleOf(rule) : null),
      onBy: this.managedOnly ?? (ask ? ruleOf(ask) : null),
      autonomy: this.autonomy(tool),
    };
  }

  private withheldBy(tool: ToolRef): Rule | null {
    if (!this.agent) return null;
    const { source, tools, disallowed } = this.agent;
    const isBuiltin = (...names: string[]): boolean => tool.server === null && names.includes(tool.name);
    const bash = { server: null, name: 'Bash' };
    // These two stand in for Bash only where a rule denies it, or a list leaves it out.
    const idle =
      !tools && isBuiltin('Glob', 'Grep') && isListed(disallowed, bash) && this.deny.matching(bash).length === 0;
    if (idle || isListed(disallowed, tool) || (tool.server !== null && disallowed.includes('mcp__*')))
      return { ...source, text: "the main agent's disallowedTools" };
    const isGiven = !tools || isListed(tools, tool) || isBuiltin('DeferredToolPlaceholder');
    return isGiven ? null : { ...source, text: "the main agent's tools, which leave it out" };
  }

  private autonomy(tool: ToolRef): Autonomy {
    const edits = tool.server === null && EDITING.has(tool.name);
    if (this.modeId === 'plan' && (edits || tool.server !== null)) return 'refused';
    const asking = this.modeId === 'dontAsk' ? 'refused' : 'asks';
    if (this.ask.matching(tool).length > 0) return asking;
    const runs =
      this.allow.matching(tool).length > 0 ||
      (tool.server === null && !NEEDS_PERMISSION.has(tool.name)) ||
      (edits && this.modeId === 'acceptEdits') ||
      this.modeId === 'auto' ||
      this.modeId === 'bypassPermissions';
    return runs ? 'runs' : asking;
  }
}
