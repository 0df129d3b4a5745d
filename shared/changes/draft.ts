import { once } from '../base/once.ts';
import type { ServerSpec } from '../base/server-spec.ts';
import type { FieldChange } from '../base/spec-fields.ts';
import {
  type Inventory,
  type LoadingOption,
  type Rule,
  type Scope,
  type Server,
  type ToolRef,
  toolId,
} from '../inventory/inventory.ts';
import type { SlimSettings } from '../inventory/slim-settings.ts';
import { toolsUnderRule, toolWithId } from '../inventory/tool-index.ts';
import type { Selection, Share, Totals } from '../totals/totals.ts';

export type ToolChange = ToolRef & { kind: 'tool'; enabled: boolean };
export type ServerChange = { kind: 'server'; name: string; enabled: boolean };
export type Switch = ToolChange | ServerChange;

/** Adds, changes, moves or removes a server's entry. It names its own scope, and takes none from the draft. */
export type EntryChange = { kind: 'entry'; name: string } & (
  | { action: 'add'; scope: Scope; spec: ServerSpec }
  /** All but `fields` stays as the file has it by then. A `scope` other than the one where it `was` moves the entry. */
  | { action: 'change'; was: Scope; scope: Scope; fields: FieldChange[] }
  /** Adds the entry that another client has under this name, and switches the tools in `off` off. */
  | { action: 'copy'; scope: Scope; from: { client: string; version: string }; off: string[] }
  | { action: 'remove' }
);

/** For a tool that is on, or that the same draft switches on. */
export type AutonomyChange = ToolRef & { kind: 'autonomy'; autonomy: 'runs' | 'asks' };
/** `name` is a `LoadingOption`'s id. */
export type LoadingChange = { kind: 'loading'; name: string; enabled: boolean };
/** Whether the tools that the server `name` adds later are on. */
export type NewToolsChange = { kind: 'new-tools'; name: string; enabled: boolean };
/** Exports the profile `name` as a subagent with only its tools. `takeOut` also takes them from the main agent. */
export type AgentChange = { kind: 'agent'; name: string; takeOut: boolean };

/** Puts the server `name` behind Tare's gateway, or with mode `off` takes it out. The entry stays in its file. */
export type SlimChange = { kind: 'slim'; name: string; settings: SlimSettings };

export type Change = Switch | EntryChange | AutonomyChange | LoadingChange | NewToolsChange | AgentChange | SlimChange;

export const isSwitch = (change: Change): change is Switch => change.kind === 'tool' || change.kind === 'server';

/** The server that a change is about: null for a built-in. For a loading setting or a subagent, that one's own name. */
export const serverOf = (change: Change): string | null =>
  change.kind === 'tool' || change.kind === 'autonomy' ? change.server : change.name;

/** Remembered, since every switch asks it of each change in the draft. */
export const changeId = once((change: Change): string => {
  if (change.kind === 'tool') return toolId(change);
  return `${change.kind}:${change.kind === 'autonomy' ? toolId(change) : change.name}`;
});

/**
 * What a change may do only once the user has agreed.
 * `edit`: edit the file in the way, though it is outside the chosen scope.
 * `split`: replace a wildcard rule by one rule for each tool that it covers today.
 * `move`: move a user-level deny into each of the user's other projects.
 * `override`: let a list in the team's file take the place of each teammate's own, where the client has none that adds.
 * `loosen`: let a tool that asks run without asking.
 */
export const CONSENTS = ['edit', 'split', 'move', 'override', 'loosen'] as const;
export type Consent = (typeof CONSENTS)[number];

export interface Draft {
  changes: Change[];
  scope: Scope;
  /** Nobody chose the scope, so a change that it cannot safely hold may go to a personal one. */
  byDefault?: boolean;
  consents: Consent[];
}

export interface Offer {
  /** Add these to the draft and review again. */
  consents: Consent[];
  label: string;
  consequence: string;
}

/** A server as it is shown when a person is asked to trust it. */
export type AskedServer = Pick<Server, 'name' | 'source' | 'command' | 'untrusted'>;

export interface Refusal {
  changes: Change[];
  message: string;
  rule: Rule | null;
  offers: Offer[];
  /** Set where trusting this server lifts the refusal. */
  asks?: AskedServer;
}

export interface FileDiff {
  path: string;
  action: 'create' | 'edit' | 'delete';
  reachesTeam: boolean;
  /** Unified hunks with no file header, masked. */
  diff: string;
}

/** A draft resolved through the client's own rules. It can be applied while `refusals` is empty. */
export interface Review {
  /** Equal for two reviews that write the same thing. */
  id: string;
  scope: Scope;
  files: FileDiff[];
  refusals: Refusal[];
  /** Switches that move without having been asked to. */
  sideEffects: Switch[];
  /** Each server that is added or changed, as it will then be. `share` is null until it has been connected. */
  entries: { server: Server; tools: number; share: Share | null }[];
  /** Sentences to read before applying, the side effects among them. */
  notes: string[];
  /** When the client will notice. */
  takesEffect: string;
  before: Totals;
  after: Totals;
}

/** A loading option, with the totals that moving it would give. `after` is null where it cannot be moved. */
export interface LoadingChoice {
  option: LoadingOption;
  before: Totals;
  after: Totals | null;
}

export interface HistoryEntry {
  id: string;
  at: number;
  client: string;
  project: string;
  summary: string;
  files: FileDiff[];
  undone: boolean;
}

const savedSelection = once(
  ({ servers, tools }: Inventory): Selection => ({
    servers: new Set(servers.filter((server) => server.starts).map((server) => server.name)),
    tools: new Set(tools.filter((tool) => tool.enabled).map((tool) => tool.id)),
  }),
);

/** What is on once `changes` are made. */
export function selectionOf(inventory: Inventory, changes: readonly Change[] = []): Selection {
  const saved = savedSelection(inventory);
  if (changes.length === 0) return saved;
  const [servers, tools] = [new Set(saved.servers), new Set(saved.tools)];
  const put = (set: Set<string>, member: string, enabled: boolean): unknown =>
    enabled ? set.add(member) : set.delete(member);
  const wanted = new Map<string, boolean>();
  for (const change of changes.filter(isSwitch)) {
    if (change.kind === 'tool') wanted.set(changeId(change), change.enabled);
    else put(servers, change.name, change.enabled);
  }
  for (const id of wanted.keys()) {
    const rule = toolWithId(inventory, id)?.ruleName;
    const together = rule === undefined ? [] : toolsUnderRule(inventory, rule);
    // Of wishes for tools that share a rule, the last tool's wins.
    const enabled = wanted.get(together.findLast((tool) => wanted.has(tool.id))?.id ?? id) === true;
    for (const tool of together) if (!tool.fixed) put(tools, tool.id, enabled);
  }
  return { servers, tools };
}
