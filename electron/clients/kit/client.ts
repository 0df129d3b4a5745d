import type { PlatformPath } from 'node:path';
import type { SettingKey } from '../../../shared/base/entry-settings.ts';
import type { Hints, Row } from '../../../shared/base/rows.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { Switch } from '../../../shared/changes/change.ts';
import type { Consent, Offer } from '../../../shared/changes/draft.ts';
import type { ItemChange } from '../../../shared/changes/item.ts';
import type { NewToolsChange } from '../../../shared/changes/new-tools.ts';
import type {
  Autonomy,
  DenyList,
  Inventory,
  Problem,
  Rule,
  Scope,
  ScopeChoice,
  SessionKind,
  Source,
  Tool,
  ToolRef,
} from '../../../shared/inventory/inventory.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Environment } from '../../base/environment.ts';
import type { JsonObject } from '../../base/json.ts';
import type { ConfigFiles } from '../../files/config-files.ts';
import type { Edit } from '../../files/edits/edits.ts';
import type { OwnershipList } from '../../files/edits/ownership-list.ts';
import type { Reach } from '../../mcp/network/reach.ts';
import type { Handshake, Launch, Listing, RemoteLaunch, StdioLaunch } from '../../mcp/protocol/listing.ts';
import type { ServeCommand } from '../../slim/entry/command.ts';
import type { GuardPlace } from './guard-place.ts';
import type { HistoryReader } from './history/history.ts';
import type { Opening } from './history/opening.ts';
import type { ItemSource } from './item-source.ts';
import type { Launcher } from './launcher.ts';
import type { LoadingSetting } from './loading.ts';
import type { Syntax } from './references.ts';

/** Where a client's config is read from. */
export interface Site {
  environment: Environment;
  /** The folder in which the client would be started. */
  project: string;
  files: ConfigFiles;
  /** The rules for paths on the environment's platform. */
  paths: PlatformPath;
  session: SessionKind;
  /** Read only these scopes, so that what differs from person to person is left out. */
  scopes?: readonly Scope[];
  /** Take it that the client has been told to trust the project's folder. False: only its own record says so. */
  trusted?: boolean;
  /** For one session: the client's arguments, and the file of that session's own settings, which takes the user scope's edits. */
  invocation?: { args: readonly string[]; file: string };
}

export interface ServerEntry {
  name: string;
  source: Source;
  /** The name of the plugin that brings it, as an item. */
  plugin?: string;
  shadows: Source[];
  launch: Launch;
  reach: Reach;
  /** Values that variables put into `launch`, and that must never show. */
  secrets: string[];
  /** Set where the project's own files decide what runs: what they say, as a person should see it. */
  fromProject: string[] | null;
  offBy: Rule | null;
  starts: boolean;
  /** Why the client sends nothing of it, though its entry is sound. Tare still lists and edits it. */
  skipped?: string;
  warnings: string[];
  /** Set where the entry starts Tare's gateway. `launch` is then that of the server behind it. */
  gateway?: ServeCommand & {
    program: string;
    /** Why the gateway that this entry starts cannot be sure whose home it is in. */
    homeDoubt?: string;
  };
  /** How the client then starts the gateway itself. */
  gatewayLaunch?: StdioLaunch;
  /** What a project decides about that, beyond `launch`. */
  gatewaySay?: string[];
}

/** How one entry is started or reached, as its client would do it. */
export type Start = Pick<ServerEntry, 'launch' | 'reach' | 'secrets' | 'fromProject' | 'warnings'>;

/** A rule that goes by a tool's name, and would no longer meet the tool behind another. */
export interface NamingRule {
  /** Tells it from every other rule. */
  id: string;
  /** It gives the tool to another agent, even while the main one has it off. */
  givesToAgent?: boolean;
  /** It holds this very name, as "always allow" does, and no wildcard. */
  spellsOut?: boolean;
  /** For a hook that is given the tool's name, and so may go by it whatever its matcher: its file. */
  hookIn?: string;
  /** A hook calls the tool, and a call that fails would let through what the hook is there to stop. */
  callsIt?: boolean;
}

/** What has to be known before a tool may go behind another name. */
export interface RulesOnTool {
  /** All that matches this tool beside the main agent's denies: allows, asks, other agents' rules, skills and hooks. */
  rulesOn(tool: ToolRef): NamingRule[];
  /** More of the same, which take a search to find. Only a mode that hides names asks. */
  searchedRulesOn?(tool: ToolRef): NamingRule[];
  /** Why there may be rules that Tare has not read, as a clause. */
  rulesUnseen(): string | undefined;
}

export interface Verdict {
  offBy: Rule | null;
  /** For a tool that is on: a rule that may keep it as it is, whatever Tare writes. */
  onBy: Rule | null;
  /** For a tool that is off, what its other rules would give. */
  autonomy: Autonomy;
  /** A rule that has every call refused, though the tool is still sent. Tare does not lift it. */
  refusedBy?: Rule;
  /** Set where no rule decides, and the client goes by the server's hints. `autonomy` is then for a tool with none. */
  byHints?(hints: Hints): Autonomy;
  /** The rules in force for some arguments only, by pattern, where a rule for the whole tool can override them. */
  byArgument?: ReadonlyMap<string, Autonomy>;
}

export interface PricedTool
  extends ToolRef,
    Pick<
      Tool,
      | 'tokens'
      | 'variants'
      | 'deferred'
      | 'lookup'
      | 'needs'
      | 'loader'
      | 'essential'
      | 'fixed'
      | 'dropped'
      | 'cut'
      | 'inside'
    > {
  description: string;
  /** In place of `Setup.wireName`, where the name depends on the other tools. */
  wireName?: string;
  /** A built-in has a fixed row. */
  placement: { row: Row } | { hints: Hints };
  json: string | null;
  line: string | null;
  /** The client spells its schema out, and Tare gave up on that. Its figures are the least that it could cost. */
  endless?: boolean;
}

export interface Pricing
  extends Pick<
    Inventory,
    | 'pieces'
    | 'defersWhile'
    | 'catalog'
    | 'loading'
    | 'loadingNote'
    | 'lookup'
    | 'systemPrompt'
    | 'unverified'
    | 'toolLimit'
  > {
  /** What leaves these figures in doubt. */
  problems?: Problem[];
  tools: PricedTool[];
  /** The release on which the built-ins were measured. */
  measuredOn: string;
  /** What else the built-ins depend on here. What Verify learns holds only under the same. */
  circumstances?: string[];
  /** Set where the client lists deny rules in the request. It is given every tool that has a switch. */
  denyList?(tools: readonly ToolRef[]): DenyList & { whileOff(tool: ToolRef): number };
}

export interface PricingInput {
  /** By server name. A server with no listing is left out. */
  listings: ReadonlyMap<string, Listing>;
  model: string | null;
  window: number | null;
  counter: Counter;
}

export type FileEdit = Edit & {
  file: string;
  /** For a `set`: where the present value is Tare's own, the planner first tries taking that back. */
  releaseFirst?: boolean;
  /** These two are for a file that is not one of the client's configs. */
  seed?: unknown;
  reachesTeam?: boolean;
};

export type RuleChange = Switch | AutonomyChange | NewToolsChange;

export interface AgentRequest {
  name: string;
  scope: Scope;
  tools: readonly ToolRef[];
  takeOut: boolean;
  /** Every tool that Tare knows of. */
  known: readonly ToolRef[];
}

export interface AgentExport {
  file: string;
  text: string;
  /** Those of the requested tools that the client can give it. */
  tools: ToolRef[];
  /** What keeps them out of the main agent's request. */
  takeOut: { scope: Scope; changes: Switch[] };
  notes: string[];
}

/** One set of edits that may make a change. The planner takes the first that works when the files are read back. */
export interface CandidateEdit {
  edits: FileEdit[];
  /** The files of the rules that it changes. The planner asks before it edits one outside the scope. */
  touches?: readonly Source[];
  /** Where it was made for another scope than the change's. */
  scope?: Scope;
  needs?: Consent[];
  /** It takes back a rule for a whole server that Tare wrote in place of one for each tool. */
  reopens?: boolean;
  /**
   * For an item's switch: the one pattern of a tool's rules that it writes or lifts. `mayRevive`: the client has no
   * other way, and a teammate who has that tool off is sent it again, with every call refused.
   */
  argument?: { tool: ToolRef; pattern: string; mayRevive?: boolean };
  /** For one that needs consent: what to offer the user. */
  offer?: { label: string; consequence: string };
  /** For the review. */
  note?: string;
  /** Where the switch's position alone does not show that it worked. */
  works?(after: Setup): boolean;
  /** Why the files, read back, will not do, in words that follow "Cannot …: ". */
  flawIn?(after: { site: Site; setup: Setup }): string | undefined;
}

export interface EditContext {
  scope: Scope;
  /** Nobody chose that scope. */
  byDefault?: boolean;
  /** The whole draft. */
  changes: readonly Switch[];
  items: readonly ItemChange[];
  /** Every tool that Tare knows of. */
  tools: readonly ToolRef[];
  /** Servers whose tools are not known. */
  unlisted: readonly string[];
  /** The person has asked, in this scope, that the tools which the server adds later be off. */
  refusesNewTools(server: string): boolean;
  ownershipOf(file: string): OwnershipList;
}

export interface ItemProvider extends ItemSource {
  /** Best first, or why there are none, in words that follow "Cannot …: ". Left out where none has a switch. */
  candidates?(change: ItemChange, context: EditContext): CandidateEdit[] | string;
}

export interface EntryPlace {
  file: string;
  path: string[];
}

/** Where and how a client keeps a server's entry. */
export interface EntryFormat extends Syntax {
  /** Of the entry that counts. Undefined where it is not the user's to edit. */
  placeOf(server: string): EntryPlace | undefined;
  /** `from` is where the entry is now, if it is being moved. */
  placeIn(scope: Scope, server: string, from?: EntryPlace): EntryPlace;
  /** Overrides that the client rejects once the server's entry is gone. */
  dependentsOf?(server: string): EntryPlace[];
  specOf(entry: unknown): ServerSpec;
  /** Headers that other keys of the entry stand for, and that `specOf` leaves out. */
  impliedHeaders?(entry: unknown): Pair[];
  /** The keys that a spec decides, and no others. Undefined where one has no place in it. `written` is the entry so far. */
  fieldsOf(spec: ServerSpec, written?: unknown): JsonObject;
  settingKeys(place: EntryPlace): readonly SettingKey[];
  /** The keys for what a spec leaves unsaid of a remote server, such as its sign-in. They go over `fieldsOf`. */
  remoteFields(launch: Pick<RemoteLaunch, 'transport' | 'oauth'>, place: EntryPlace): JsonObject;
  /** Why its file cannot hold this server, if so. */
  flawOf?(spec: ServerSpec): string | undefined;
  /** Why the client would send nothing of a server with this name, if so. */
  nameFlaw?(name: string): string | undefined;
}

/** The full id for an alias, and the window's size where the config states it. */
export interface ResolvedModel {
  id: string;
  window: number | null;
  /** Less than `window`, where the client compacts a conversation earlier and yet sizes its lists by the whole. */
  usable?: number;
}

/** The user-level config of a teammate who has rules of their own. */
export interface CarefulHome {
  file: string;
  text: string;
  /** Where the client leaves a team no other way: how the person can agree to override it. */
  offer?: Offer;
}

/** One client in one project. */
export interface Setup extends RulesOnTool {
  servers: ServerEntry[];
  problems: Problem[];
  /** The default first: the narrowest in which a tool can be switched. */
  scopes: ScopeChoice[];
  /** Where `scopes` lacks the project's: why, and what would bring it, in sentences. */
  whyNoProjectScope?: string;
  handshake: Handshake;
  mode: Inventory['mode'];
  takesEffect: string;
  /** What a person has to do first, or the client may take a change back. */
  beforeWriting?: string;
  model: {
    configured: string | null;
    choices: string[];
    resolve(id: string): ResolvedModel;
  };
  /** What a config file that Tare creates starts with. */
  seed: unknown;
  reachesTeam(file: string): boolean;
  wireName(tool: ToolRef): string;
  /** The name that rules know a tool by. Tools that share one switch together. */
  ruleName(tool: ToolRef): string;
  verdict(tool: ToolRef): Verdict;
  /** Tools that rules name exactly, for a server that has not been listed. */
  namedTools(server: string): string[];
  /** Rules that may single out other tools of it, as `get_*` does. */
  patternsOn?(server: string): string[];
  price(input: PricingInput): Pricing;
  /** One for each kind of item that the client has. */
  items?: ItemProvider[];
  /** Returns the candidate edits for each change of one draft, best first. */
  editor(context: EditContext): (change: RuleChange) => CandidateEdit[];
  /** Why `editor` has no way for this switch, where it knows more than which rule is in the way. */
  whyNoCandidate?(change: Switch): string | undefined;
  /** Tare's gateway makes each switch for which `editor` has no candidate. */
  switchesThroughGateway?: boolean;
  /** On Windows it starts a batch file with `cmd /C`, and no quotes around the whole line. */
  misquotesBatchFiles?: boolean;
  /** Why Tare cannot choose between Runs and Asks for it. */
  autonomyElsewhere?: string;
  /** Where its mode leaves fewer than Runs and Asks. */
  autonomyChoices?: Autonomy[];
  loadingSettings: LoadingSetting[];
  /** Only where a start-up hook is proved to show the person a line, and to keep it from the model. */
  guard?: GuardPlace;
  /** The scopes whose rules can keep off the tools that a server adds later. In others, Tare keeps a list of the known ones. */
  rulesForNewTools: readonly Scope[];
  /** User-level configs that hold these tools back, each in a way that a project's file could override. */
  carefulHomes?(tools: readonly ToolRef[]): CarefulHome[];
  agentOf?(request: AgentRequest): AgentExport;
  entries: EntryFormat;
  /** The other checkouts for which this edit holds too, though it is for this project alone. */
  alsoReaches?(edit: FileEdit): string[];
  /** What else has to be written when Tare creates or deletes this file. */
  companionEdits?(file: string, action: 'create' | 'delete'): FileEdit[];
}

export type Reader = (site: Site, version: string) => Setup;

export interface Client {
  id: string;
  title: string;
  /** The program to ask for its version, and the npm packages that install it. Null: it is never started. */
  command: string | null;
  packages: string[];
  /** One for each line of releases that behaves in its own way, oldest first. */
  versions: [{ version: string; title: string }, ...{ version: string; title: string }[]];
  /** The files whose presence shows that a person uses this client. */
  configFiles(site: Site): string[];
  /** A user-level config with these servers, for the demo's scratch home. */
  demoConfig(environment: Environment, servers: [string, StdioLaunch][]): { file: string; text: string };
  /** A command reads one client, and loading them all would take a fifth of its time. */
  reader(): Promise<Reader>;
  /** What it also calls itself to a server, beside the name in its handshake. */
  otherName?: string;
  /** The project that a server of this client was started for, where the client tells it. */
  projectOf?(environment: Environment): string | undefined;
  /** Where an exported subagent goes. */
  agentPath?(site: Site, scope: Scope, name: string): string;
  /** How `tare run` starts it. */
  launcher?(): Promise<Launcher>;
  /** The folders in which its own records show that it was started. It touches none of them. */
  folders?(site: Site): Promise<string[]>;
  history?(): Promise<HistoryReader>;
  /** The first request of the newest session that was started in the project's folder. */
  lastSession?(site: Site): Promise<Opening | undefined>;
}
