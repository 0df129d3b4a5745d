import type { Inventory, Rule, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Verdict } from '../kit/client.ts';
import { ruleOf, setting } from '../kit/config/layers.ts';
import { namesUnder, patternsUnder } from '../kit/rules/names.ts';
import { type RuleIndex, ruleIndex } from '../kit/rules/rule-index.ts';
import { BUILTINS, FORMER_NAMES, OTHER_NAMES, RUN_IN_AUTO_EDIT, RUN_UNASKED } from './builtins.ts';
import { type Config, type Item, listsAt, type NameList, unionAt, winnerAt } from './config.ts';
import { applies, CORE, EXCLUDE, fitsAnnotations, namesFor, type Policy, readPolicies } from './policies.ts';
import type { GeminiServer } from './servers.ts';
import { prefixOf, shortName, wireName } from './wire.ts';

const MODES: Record<'default' | 'auto_edit' | 'plan', Inventory['mode']> = {
  default: {
    name: 'default',
    note: 'Gemini CLI asks before a tool runs, unless a rule allows it or it only reads files.',
  },
  auto_edit: {
    name: 'auto_edit',
    note: 'Gemini CLI edits files unasked, and asks before other tools that no rule allows.',
  },
  plan: {
    name: 'plan',
    note: 'A session starts in Plan Mode, which sends fewer tools. Tare shows what holds once a plan is approved.',
  },
};

/** What keeps a tool from the model. */
export interface Obstacles {
  /** Items of `excludeTools` and `tools.exclude`. */
  items: Item[];
  /** The `includeTools` lists that lack it. */
  lists: NameList[];
  policy: Policy | undefined;
}

export class Rules {
  readonly mode: Inventory['mode'];
  /** The mode as policy files spell it. */
  readonly policyMode: string;
  private readonly servers: ReadonlyMap<string | null, GeminiServer>;
  private readonly policies: Policy[];
  private readonly policiesNamed: RuleIndex<Policy>;
  private readonly excluded: Item[];
  private readonly excludedAs: RuleIndex<Item>;
  private readonly core: NameList | undefined;

  constructor(
    private readonly config: Config,
    servers: readonly GeminiServer[],
  ) {
    const chosen = config.distrust ? undefined : setting(config.layers, 'general', 'defaultApprovalMode');
    this.mode = MODES[chosen === 'auto_edit' || chosen === 'plan' ? chosen : 'default'];
    this.servers = new Map(servers.map((server) => [server.name, server]));
    this.policyMode = chosen === 'auto_edit' ? 'autoEdit' : 'default';
    this.policies = readPolicies(config, servers, this.policyMode);
    this.policiesNamed = ruleIndex(this.policies, ({ toolName }) => toolName);
    const byExtensions = listsAt(config, config.extensions, ['excludeTools']).flatMap(({ items }) => items);
    this.excluded = [...unionAt(config, EXCLUDE), ...byExtensions];
    this.excludedAs = ruleIndex(this.excluded, ({ name }) => FORMER_NAMES.get(name) ?? name);
    this.core = winnerAt(config, CORE);
  }

  /** What its server's own entry holds against a tool. Gemini CLI never registers such a tool. */
  inEntry({ server, name }: ToolRef): Pick<Obstacles, 'items' | 'lists'> {
    const { excludeTools = [], includeTools = [] } = this.servers.get(server) ?? {};
    return {
      items: excludeTools.flatMap((list) => list.named(name)),
      lists: includeTools.filter((list) => list.including(name).length === 0),
    };
  }

  obstacles(tool: ToolRef): Obstacles {
    const { items, lists } = this.inEntry(tool);
    const short = shortName(tool);
    const names = [wireName(tool), short, ...((tool.server === null && OTHER_NAMES.get(tool.name)) || [])];
    const named = this.excludedAs(...names);
    const policy = this.hidingPolicy(tool) ?? this.hidingNamesake(short);
    const wide = policy?.item && policy.item.path === EXCLUDE && !named.some(({ name }) => name === policy.toolName);
    return { items: [...items, ...named, ...(wide && policy.item ? [policy.item] : [])], lists, policy };
  }

  /** A policy that hides a built-in also hides each server's tool of the same name. */
  private hidingNamesake(name: string): Policy | undefined {
    const registered = Object.hasOwn(BUILTINS, name) && this.core?.including(name).length !== 0;
    return registered ? this.hidingPolicy({ server: null, name }) : undefined;
  }

  /** Without `annotations`, a policy that goes by them hides nothing, since it may not hold. */
  hidingPolicy(tool: ToolRef, annotations?: unknown): Policy | undefined {
    const first = this.policiesOn(tool).find((policy) => {
      if (annotations !== undefined && !fitsAnnotations(policy, annotations)) return false;
      const certain = !policy.narrow && (annotations !== undefined || !policy.annotations);
      return certain || policy.decision !== 'deny';
    });
    return first?.decision === 'deny' ? first : undefined;
  }

  private policiesOn(tool: ToolRef): Policy[] {
    return this.policiesNamed(...namesFor(tool)).filter((policy) => applies(policy, tool));
  }

  verdict(tool: ToolRef): Verdict {
    const { items, lists, policy } = this.obstacles(tool);
    const lacking = lists.map(({ file, scope, path }): Rule => ({ file, scope, text: `The list ${path.join('.')}` }));
    const offBy = policy ?? items[0] ?? lacking[0];
    const deciding = this.policiesOn(tool).find(
      ({ decision, narrow, annotations }) => decision !== 'deny' && !narrow && !annotations,
    );
    const trustedBy = this.servers.get(tool.server)?.trustedBy;
    const byDefault =
      tool.server === null &&
      (RUN_UNASKED.has(tool.name) || (this.mode.name === 'auto_edit' && RUN_IN_AUTO_EDIT.has(tool.name)));
    const runs = trustedBy || (deciding ? deciding.decision === 'allow' : byDefault);
    const onBy = trustedBy ? { ...trustedBy, text: '"trust": true' } : deciding;
    return {
      offBy: offBy ? ruleOf(offBy) : null,
      onBy: this.config.distrust ?? (onBy ? ruleOf(onBy) : null),
      autonomy: runs ? 'runs' : 'asks',
    };
  }

  patternsOn(server: string): string[] {
    const names = this.policies.map(({ toolName }) => toolName);
    // An excluded name with no prefix also hides any server's tool of that name.
    const builtins = new Set([...Object.keys(BUILTINS), ...FORMER_NAMES.keys(), ...[...OTHER_NAMES.values()].flat()]);
    const bare = this.excluded
      .map(({ name }) => name)
      .filter((name) => !builtins.has(name) && !/^mcp_|[*(]/.test(name));
    return [...patternsUnder(prefixOf(server), names), ...bare];
  }

  namedTools(server: string): string[] {
    const { excludeTools = [], includeTools = [] } = this.servers.get(server) ?? {};
    const own = [...excludeTools, ...includeTools].flatMap(({ items }) => items).map(({ name }) => name);
    const prefixed = this.policies.map(({ toolName }) => toolName);
    const named = namesUnder(server, this.servers.values(), prefixOf, prefixed);
    return [...new Set([...own.filter((name) => !/[*(]/.test(name)), ...named])];
  }
}
