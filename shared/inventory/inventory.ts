import type { Row } from '../base/rows.ts';
import type { GuardState } from './guard.ts';
import type { Item, ItemKind } from './items.ts';
import type { LastSession } from './last-session.ts';
import type { ListPrice } from './list-price.ts';
import type { SlimSettings } from './slim-settings.ts';

export const SCOPES = ['local', 'project', 'user'] as const;
export type Scope = (typeof SCOPES)[number];

/** How the client is run: by a person at a terminal, or by a script, as with `claude -p`. */
export const SESSIONS = ['interactive', 'headless'] as const;
export type SessionKind = (typeof SESSIONS)[number];
export const DEFAULT_SESSION: SessionKind = 'interactive';

/** How a client gets tools to the model. */
export type Loading = 'eager' | 'names' | 'catalog' | 'search';

/** What the client does when the model calls a tool that is on. */
export type Autonomy = 'runs' | 'asks' | 'refused';

/** Where a server or rule is written. */
export interface Source {
  /** An absolute path, or the name of an environment variable. */
  file: string;
  /** Tare writes only to the three scopes. */
  scope: Scope | 'managed' | 'plugin' | 'environment';
}

export interface Rule extends Source {
  /** The rule as a person would find it in the file. */
  text: string;
}

export interface ToolRef {
  /** Null for a built-in. */
  server: string | null;
  name: string;
}

export const toolId = (tool: ToolRef): string => JSON.stringify([tool.server, tool.name]);

/** When a part of the request is sent. */
export type Condition =
  | { kind: 'tool-on'; id: string }
  | { kind: 'server-started'; server: string }
  | { kind: 'any-tool-on'; server: string }
  /** Some tool that is on can be deferred. With `bulk`: those that can have at least that much together. */
  | { kind: 'any-deferrable'; bulk?: number }
  /** The client is deferring the tools that can be. */
  | { kind: 'deferring' }
  | { kind: 'not'; of: Condition }
  | { kind: 'all' | 'any'; of: Condition[] };

export interface CatalogEntry {
  namespace: string;
  path: string;
  /** The line's price in the client's own budget, which is not in tokens. */
  cost: number;
  pinned: boolean;
}

export interface Tool extends ToolRef {
  id: string;
  wireName: string;
  /** The first line of the description. */
  summary: string;
  row: Row;
  guessed: boolean;
  /** The user put it in this row. */
  moved: boolean;
  /** The server says that it only reads, or, with no hint, its name does. */
  reading: boolean;
  /** The client's rules let it through. Whether it is sent also depends on its server and on `needs`. */
  enabled: boolean;
  offBy: Rule | null;
  /** For a tool that is off, what its other rules would give. */
  autonomy: Autonomy;
  /** The rule that has every call refused, though the tool is still sent. */
  refusedBy?: Rule;
  /** Tools with the same value share one rule, and switch together. */
  ruleName: string;
  /** The whole definition. Null while unknown. */
  tokens: number | null;
  /** Some built-ins describe themselves differently when another is off. The first match wins. */
  variants?: { when: Condition; tokens: number }[];
  /** What stands in for the definition while the tool is deferred. Absent: always sent whole. 0: found only by search. */
  deferred?: { tokens: number; catalog?: CatalogEntry; bulk?: number };
  /** What its rule adds to `Inventory.denyList` while it is off. Tools under one wide rule share that. */
  whileOff?: number;
  /** What it adds to the history when a look-up finds it, where that is not its definition. */
  lookup?: number;
  /** The client sends it only while this holds. `why` is short enough for a tag. */
  needs?: { when: Condition; why: string };
  /** It exists to load other tools, so it is no part of the loaded total. */
  loader?: boolean;
  /** A built-in that reads, edits, searches, runs or loads, or one that Tare does not know. Fit never proposes it. */
  essential?: boolean;
  /** Why no rule can switch it. */
  fixed?: string;
  /** Why the client never sends it. */
  dropped?: string;
  /** How the client shortens it. */
  cut?: string;
  /** The gateway's tool that it is called through. `tokens` is then what it adds to that tool. */
  inside?: string;
  /** For a tool of the gateway's own: the ids of its operations. It is presented while any of them is on. */
  wraps?: string[];
}

/** A counted part of the request that is not a tool: instructions, a heading. */
export interface Piece {
  label: string;
  server: string | null;
  tokens: number;
  when: Condition;
}

/** The tokens of the rules that a client lists in every request, as the files stand. */
export interface DenyList {
  /** A line for each deny rule. */
  lines: number;
  /** Sent while there is such a line. */
  heading: number;
  /** Listed rules that no switch moves. */
  always: number;
}

export interface CatalogNamespace {
  name: string;
  /** Characters that the client adds after the heading's counts. */
  suffixLength: number;
  /** The heading's tokens when all, some or none of its tools are listed. */
  heading: { all: number; some: number; none: number };
  server: string | null;
}

export interface Catalog {
  budget: number;
  namespaces: CatalogNamespace[];
  /** Tokens of the text above the list. */
  preamble: { complete: number; partial: number; empty: number };
}

export type ServerState =
  'connected' | 'cached' | 'not-connected' | 'connecting' | 'untrusted' | 'needs-sign-in' | 'off' | 'failed';

/** A sign-in that no server of the open client uses in this project. Its entry is elsewhere, changed or gone. */
export interface OtherSignIn {
  id: string;
  /** The server's name and host when it was made. Null where an earlier release did not note them. */
  server: string | null;
  host: string | null;
}

export interface ServerFailure {
  code: string;
  /** The cause and the next step. */
  message: string;
  /** The last lines that the server wrote to stderr, masked. */
  stderr: string[];
}

export interface ServerUpdate {
  at: number;
  added: { name: string; tokens: number }[];
  removed: { name: string; tokens: number }[];
  /** `tokens` is the difference. `description` is null where only the schema changed. */
  changed: { name: string; tokens: number; description: { before: string; after: string } | null }[];
  /** The difference in all its tools' definitions. */
  tokens: number;
}

/** A setting of the client's that changes how tools are loaded. */
export interface LoadingOption {
  id: string;
  /** Reads on from "Turn on". */
  label: string;
  /** What it does while it is on, in a sentence. */
  effect: string;
  server: string | null;
  enabled: boolean;
}

export type TokenPlace = 'keyring' | 'file' | 'memory';

export interface SignIn {
  /** Null while signed out. */
  keptIn: TokenPlace | null;
  /** The private file that holds the tokens, or would. */
  file: string;
  /** Set while a sign-in is under way. `address` is where the user agrees, once that is known. */
  waiting: { address: string | null; browserFailed: boolean } | null;
  /** Why the last sign-in failed or ended, and the next step. */
  problem: string | null;
}

/** Where a server's figures are from, until it is connected in this project. */
export interface Elsewhere {
  project: string;
  /** Why they may not hold here: its `entry` depends on the project, or its list `differs` between two. */
  doubt: 'entry' | 'differs' | null;
}

export interface Server {
  name: string;
  state: ServerState;
  /** Where its switch stands. */
  enabled: boolean;
  /** The client starts it. True with `enabled` false where only its tools could be denied. */
  starts: boolean;
  offBy: Rule | null;
  source: Source;
  /** Its entry is in a file of this client's own that the person may write. */
  isEditable: boolean;
  /** The id of the plugin that brings it. */
  parent?: string;
  /** Entries of the same name that this one hides. */
  shadows: Source[];
  transport: 'stdio' | 'http' | 'sse' | 'ws';
  /** The command line or the URL, masked. */
  command: string;
  /** Set while the project's own files decide what runs, and the user has not agreed to it. */
  untrusted: { fingerprint: string; details: string[] } | null;
  /** Null where the client would not sign in to it. */
  signIn: SignIn | null;
  /** When its tools were listed, in milliseconds since 1970. Null while they are unknown. */
  measuredAt: number | null;
  elsewhere?: Elsewhere;
  /** While connecting: "starting", "listing tools". */
  progress: string | null;
  error: ServerFailure | null;
  warnings: string[];
  /** Whether a tool that an update adds is on. */
  newTools: 'on' | 'off';
  /** New tools that are on although `newTools` is off, since the client has no rule for that. Each needs a switch, off or on. */
  arrived: string[];
  /** How its last listing differs from the one before. Null once that is dismissed. */
  update: ServerUpdate | null;
  /** Its figures are those in the project's committed snapshot. */
  fromSnapshot: boolean;
  /** Set while its entry starts Tare's gateway. With mode `off`, that only switches tools. */
  slim?: SlimSettings;
}

export interface Problem {
  /**
   * `broken`: it does not parse, or stops the client. `ignored`: the client skips all or part of it.
   * `damaged`: a file of Tare's own, or the client's version, cannot be read, and a budget's verdict depends on it.
   */
  kind: 'broken' | 'ignored' | 'damaged' | 'notice';
  file: string;
  line?: number;
  column?: number;
  /** The cause, what the client does about it, and the next step. */
  message: string;
  /** There may be items that Tare has not found, so the request may be larger. */
  hidesItems?: boolean;
}

export interface ScopeChoice {
  scope: Scope;
  /** Where a tool's rule goes. */
  file: string;
  reachesTeam: boolean;
}

export interface ModelInfo {
  /** Null where neither the config nor the user names one. */
  id: string | null;
  known: boolean;
  /** Null where Tare has to ask for it. */
  window: number | null;
  choices: string[];
  /** The most tools that its provider takes in one request, where there is a known limit. */
  toolLimit: number | null;
  /** Null where it is not known. */
  price: ListPrice | null;
}

export interface CounterInfo {
  id: string;
  estimate: boolean;
  /** For an estimate: the factors between which the true figure is likely to lie. */
  range?: [number, number];
  /** One sentence on what the figures rest on. */
  basis: string;
}

/** All that the window and the command line show of one client in one project. It holds no secrets. */
export interface Inventory {
  client: {
    id: string;
    title: string;
    version: string;
    /** The newest known version stands in where the program is missing (`assumed`) or does not say (`unknown`). */
    versionFrom: 'chosen' | 'installed' | 'assumed' | 'unknown';
    /** It is newer than any release that Tare has measured. */
    unmeasured: boolean;
  };
  project: string;
  session: SessionKind;
  model: ModelInfo;
  counter: CounterInfo;
  loading: Loading;
  /** One sentence on how this client loads tools here. */
  loadingNote: string;
  loadingOptions: LoadingOption[];
  /** Left out where the client cannot have one. */
  guard?: GuardState;
  /** Where the model has to search for tools: how many one look-up returns, and a sentence on it. */
  lookup?: { hits: number; note: string };
  mode: { name: string; note: string };
  /** What a tool can be set to, in this client and mode. */
  autonomyChoices: Autonomy[];
  /** The default first: the narrowest in which a tool can be switched. */
  scopes: ScopeChoice[];
  servers: Server[];
  tools: Tool[];
  /** The gateway's own tools, less what the operations inside add. They have no switches, and count as `tools` do. */
  wrappers?: Tool[];
  pieces: Piece[];
  /** All else that has a name and a cost. */
  items: Item[];
  /** A clause on a kind as a whole, such as how full its listing is. */
  itemNotes?: Partial<Record<ItemKind, string>>;
  /** For `tare list` and the window, where the client's history has one. */
  lastSession?: LastSession;
  denyList?: DenyList;
  /** Null where the client defers nothing. */
  defersWhile: Condition | null;
  catalog: Catalog | null;
  /** The client's own text that belongs to no tool or item. Null where it is unknown. */
  systemPrompt: number | null;
  /** The figures rest on the client's documentation alone, and count only the servers' tools. */
  unverified?: boolean;
  /** The most tools that the client itself takes, and a sentence on it. */
  toolLimit?: { most: number; note: string };
  problems: Problem[];
}

/** Whether no file of the team's defines it. */
export const isPersonal = ({ source, shadows }: Pick<Server, 'source' | 'shadows'>): boolean =>
  [source, ...shadows].every(({ scope }) => scope !== 'project' && scope !== 'managed');

/** Off by a rule for this project alone, so that a wish to have it off in a wider scope is still a change. */
export const isOffOnlyHere = ({ enabled, offBy }: Pick<Tool, 'enabled' | 'offBy'>): boolean =>
  !enabled && (offBy?.scope === 'local' || offBy?.scope === 'project');
