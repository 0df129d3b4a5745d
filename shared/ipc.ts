import * as z from 'zod/mini';
import { ROWS } from './base/rows.ts';
import type { ServerSpec } from './base/server-spec.ts';
import type { ShownEntry } from './base/spec-fields.ts';
import type { Advice } from './budget/advice.ts';
import { type OwnBudgets, type Preferences, TOTAL_NAMES } from './budget/budget.ts';
import type { BudgetCheck, SharePreview } from './budget/check.ts';
import type { ProvenFit } from './budget/fit.ts';
import { budgetShape, ownBudgetsShape, preferencesShape } from './budget/preferences-shape.ts';
import type { TeamVerdict } from './budget/team.ts';
import type { UsageReport } from './budget/usage.ts';
import { changeShape } from './changes/change.ts';
import {
  draftPlaceShape,
  draftShape,
  type HistoryEntry,
  type KeptDraft,
  keptDraftShape,
  type LoadingChoice,
  type Refusal,
  type Review,
} from './changes/draft.ts';
import { fieldChangesShape } from './changes/entry.ts';
import type { AlternativeFigure } from './changes/figure.ts';
import { slimEditShape } from './changes/slim.ts';
import type { Comparison } from './comparison.ts';
import { type Inventory, type OtherSignIn, SESSIONS } from './inventory/inventory.ts';
import { PAGE_IDS, type PageId } from './pages.ts';
import { type NamedProfile, profileShape } from './profile.ts';
import type { KnownProject, ProjectRow } from './projects.ts';
import { REPORT_FORMATS, type ReportFormat } from './report.ts';
import type { SlimPreview } from './slim.ts';
import { type SyncReview, syncShape } from './sync.ts';
import type { Verification } from './verification.ts';

export interface ClientChoice {
  id: string;
  title: string;
  /** Some config file of its own exists. */
  configured: boolean;
  lookedIn: string[];
  /** It reads config from the project's folder. */
  hasProjectFiles: boolean;
  /** One for each line of releases that behaves in its own way. */
  versions: { version: string; title: string }[];
}

/** Everything that the window draws. The engine sends a new one whenever any of it changes. */
export interface View {
  /** Rises with each that is sent, also over a restart of the engine. A reply can arrive after a newer view. */
  serial: number;
  demo: boolean;
  /** For showing paths with "~". */
  home: string;
  project: string;
  recentProjects: string[];
  clients: ClientChoice[];
  /** Every file that this view was read from. No other can be shown or opened. */
  readFiles: string[];
  /** Those of them that are the open client's config. */
  configFiles: string[];
  /** Null with no client config on the machine, or with `error`. */
  inventory: Inventory | null;
  error: string | null;
  /** The counter that the user picked. Null while it follows the model. */
  chosenCounter: string | null;
  /** Tare's environment has what the `anthropic` counter needs. */
  hasAnthropicKey: boolean;
  connectAtLaunch: boolean;
  /** The newest change to this client in this project that can still be undone. */
  lastChange: Omit<HistoryEntry, 'files'> | null;
  /** The one that was last undone here, until a new change is made. */
  lastUndone: Omit<HistoryEntry, 'files'> | null;
  /** For this project. */
  preferences: Preferences;
  ownBudgets: OwnBudgets;
  /** What `tare check` says of the person's own budget, as the files stand. */
  ownBudget: BudgetCheck | null;
  /** The same of the one in the project's `.tare.json`. */
  teamBudget: (BudgetCheck & { file: string }) | null;
  /** The verdict of each client that has to keep to that file. `named` has the ids that it spells out. */
  team: { clients: TeamVerdict[]; named: string[]; profile: string | null } | null;
  profiles: NamedProfile[];
  /** Why `.tare.json` or the profiles cannot be read. */
  fileErrors: string[];
  /** Null while the history is being read. */
  usage: UsageReport | null;
  otherSignIns: OtherSignIn[];
}

/** One server under one value of a variable: its tools array as it sent it. */
export type VariedRun = { env: Record<string, string> } & (
  | { tools: number; chars: number; tokens: number /** Against the largest run, from 0 to 1. */; reduction: number }
  | { error: string }
);

export interface ToolDetail {
  description: string;
  /** The definition as the model gets it: compact JSON, or text where the client describes tools in text. Null for built-ins, of which Tare keeps only counts. */
  json: string | null;
  /** What stands in for it while it is deferred. */
  line: string | null;
  /** What only the server's author can mend, in sentences. */
  hints: string[];
}

/** In order: a person's own text, masked, or the tokens of the client's wording, of which Tare keeps only the size. */
export type ShownWording = (string | number)[];

export interface ItemDetail {
  /** As it is sent while on. Null where Tare has no text. */
  whole: ShownWording | null;
  /** What stands for it in every request, where that is less. */
  sent: ShownWording | null;
  /** What loads later and is not in `whole`. */
  later: { text: string; tokens: number } | null;
  /** Of a text with several headings, the heaviest first. */
  sections: { title: string; tokens: number }[];
}

/** With the verdict that the team's budget, if there is one, would get after Apply. */
export type ReviewInWindow = Review & { teamBudget?: BudgetCheck };

type ApplyResult =
  | { outcome: 'applied'; entry: HistoryEntry | null }
  /** The files changed since the review, in a way that matters. Nothing was written. */
  | { outcome: 'stale'; review: Review }
  /** A gateway's entry did not list. Nothing was written, and the same draft can be tried again. */
  | { outcome: 'unproven'; refusals: Refusal[] };

const nothing = z.strictObject({});
const toolRef = { server: z.nullable(z.string()), name: z.string() };
/** Left out: stays as it is. Null: back to its default. */
const choice = z.optional(z.nullable(z.string()));

const job = z.enum(['connectDraft', 'connectProjects', 'reviewSync', 'getAdvice', 'varyServer', 'apply', 'verify']);
/** A long job goes by the name of its request. Of `apply`, only the proof of new entries can be cancelled. */
export type JobName = z.infer<typeof job>;

/** Requests that the engine answers, each with the shape of its argument. */
export const ENGINE_REQUESTS = {
  /** The first also starts what could wait for the figures: reading the history, and connecting at launch. */
  getView: nothing,
  choose: z.strictObject({
    project: z.optional(z.string()),
    client: z.optional(z.string()),
    clientVersion: choice,
    session: z.optional(z.nullable(z.enum(SESSIONS))),
    model: choice,
    counter: choice,
    window: z.optional(z.nullable(z.int().check(z.positive()))),
    demo: z.optional(z.boolean()),
    /** As flags do, it holds until the window closes, and is not remembered. */
    once: z.optional(z.boolean()),
  }),
  /** With no `servers`: all that the client starts. Untrusted ones are passed over. Resolves when all have ended. */
  connect: z.strictObject({ servers: z.optional(z.array(z.string())) }),
  cancelConnect: z.strictObject({ servers: z.optional(z.array(z.string())) }),
  /** Ends that job alone. Its own request then resolves, with what it had by then. */
  cancelJob: z.strictObject({ job }),
  trust: z.strictObject({ fingerprints: z.array(z.string()) }),
  /** Opens the browser, then connects. `cancelConnect` with its name ends it, and a failure is in the server's view. */
  signIn: z.strictObject({ name: z.string() }),
  signOut: z.strictObject({ name: z.string() }),
  signOutOther: z.strictObject({ id: z.string() }),
  keepTokensInFile: z.strictObject({ name: z.string() }),
  setConnectAtLaunch: z.strictObject({ enabled: z.boolean() }),
  describeTool: z.strictObject(toolRef),
  describeItem: z.strictObject({ id: z.string() }),
  moveTool: z.strictObject({ ...toolRef, row: z.nullable(z.enum(ROWS)) }),
  describeServer: z.strictObject({ name: z.string(), fields: z.optional(fieldChangesShape) }),
  /** Each mode's figures for a server that has been listed, with these edits. It writes and starts nothing. */
  previewSlim: z.extend(slimEditShape, { draft: draftShape, server: z.string() }),
  review: z.strictObject({ draft: draftShape }),
  /** What each list of changes would do on top of the draft, which may be empty. */
  getFigures: z.strictObject({ draft: draftShape, alternatives: z.array(z.array(changeShape)) }),
  /** Connects the servers that the draft adds or changes, as they would be, and writes nothing. */
  connectDraft: z.strictObject({ draft: draftShape }),
  /** Runs the installed client once against a mock model. */
  verify: nothing,
  getHistory: nothing,
  compareClients: nothing,
  getProjects: nothing,
  /** The rows of those that `getProjects` last gave, or of the default. `extra` has the ids of skills and tools to add. */
  surveyProjects: z.strictObject({ paths: z.array(z.string()), extra: z.array(z.string()), withUse: z.boolean() }),
  /** Lists each trusted server that some project has no figures for. */
  connectProjects: nothing,
  /** Changes only the keys that it is given. */
  setPreferences: z.partial(preferencesShape),
  setOwnBudgets: z.partial(ownBudgetsShape),
  /** Writes the budget, what it is meant for and a snapshot of the project's servers to `.tare.json`. */
  shareBudget: z.strictObject({ budget: budgetShape }),
  previewShare: z.strictObject({ budget: budgetShape }),
  /** With `connect`, it lists the trusted servers that it needs. */
  reviewSync: z.strictObject({ wish: syncShape, connect: z.boolean() }),
  applySync: z.strictObject({ wish: syncShape, reviewId: z.string() }),
  saveProfile: z.strictObject({ name: z.string(), shared: z.boolean(), profile: profileShape }),
  deleteProfile: z.strictObject({ name: z.string(), shared: z.boolean() }),
  renameProfile: z.strictObject({ name: z.string(), shared: z.boolean(), to: z.string() }),
  getLoadingChoices: z.strictObject({ draft: draftShape }),
  /** What pays on top of the draft. */
  getAdvice: z.strictObject({ draft: draftShape, total: z.enum(TOTAL_NAMES) }),
  proposeFit: z.strictObject({
    draft: draftShape,
    limit: z.number(),
    total: z.enum(TOTAL_NAMES),
    builtins: z.boolean(),
  }),
  /** Starts a trusted stdio server once for each value. */
  varyServer: z.strictObject({
    server: z.string(),
    variable: z.string(),
    values: z.array(z.string()).check(z.maxLength(20)),
  }),
  dismissUpdate: z.strictObject({ server: z.string() }),
  /** The text of the report, as the files stand. The draft is no part of it. */
  exportReport: z.strictObject({ format: z.enum(REPORT_FORMATS) }),
  apply: z.strictObject({ draft: draftShape, reviewId: z.string() }),
  getKeptDraft: draftPlaceShape,
  keepDraft: z.strictObject({ place: draftPlaceShape, draft: keptDraftShape }),
  undo: z.strictObject({ id: z.string() }),
  redo: z.strictObject({ id: z.string() }),
};

/** Requests that need Electron itself. */
export const DESKTOP_REQUESTS = {
  pickFolder: nothing,
  /** Refuses what is no folder. */
  resolveFolder: z.strictObject({ path: z.string() }),
  showInFolder: z.strictObject({ file: z.string() }),
  openInEditor: z.strictObject({ file: z.string() }),
  /** Asks where to, and writes the report there. */
  saveReport: z.strictObject({ format: z.enum(REPORT_FORMATS) }),
  copyText: z.strictObject({ text: z.string().check(z.maxLength(1000)) }),
  rememberPage: z.strictObject({ page: z.enum(PAGE_IDS) }),
  /** For the menu. `unkept` counts the changes that a quit would spoil, so that closing the window can ask first. */
  setDraftSize: z.strictObject({ changes: z.int(), unkept: z.int() }),
};

export const REQUESTS = { ...ENGINE_REQUESTS, ...DESKTOP_REQUESTS };

/** A request that is not named here is answered with the new view. */
interface Replies {
  /** Null if there was no sign-in. */
  signOut: { revoked: boolean } | null;
  signOutOther: { revoked: boolean } | null;
  describeTool: ToolDetail;
  describeItem: ItemDetail;
  /** `drafted` is the entry with those of the given fields that still fit. Null where it is not the user's to edit. */
  describeServer: (ShownEntry & { drafted: ServerSpec }) | null;
  previewSlim: SlimPreview;
  review: ReviewInWindow;
  previewShare: SharePreview;
  reviewSync: SyncReview;
  /** False where the files no longer give that review. Nothing was written then. */
  applySync: boolean;
  getFigures: AlternativeFigure[];
  connectDraft: Review;
  /** Newest first, for every client and project. */
  getHistory: HistoryEntry[];
  compareClients: Comparison[];
  getProjects: KnownProject[];
  surveyProjects: { rows: ProjectRow[]; warnings: string[] };
  verify: Verification;
  getLoadingChoices: LoadingChoice[];
  getAdvice: Advice[];
  proposeFit: ProvenFit;
  varyServer: VariedRun[];
  exportReport: string;
  apply: ApplyResult;
  getKeptDraft: KeptDraft;
  /** How many changes hold a secret, which is not kept. */
  keepDraft: number;
  undo: HistoryEntry;
  redo: HistoryEntry;
  pickFolder: string | null;
  /** With links followed. */
  resolveFolder: string;
  showInFolder: null;
  openInEditor: null;
  /** The file, or null if the user cancelled. */
  saveReport: string | null;
  copyText: null;
  rememberPage: null;
  setDraftSize: null;
}

export type RequestName = keyof typeof REQUESTS;
export type Argument<Name extends RequestName> = z.infer<(typeof REQUESTS)[Name]>;
export type Reply<Name extends RequestName> = Name extends keyof Replies ? Replies[Name] : View;

/** One method a request. A failure rejects with an error whose message is fit to show. */
export type Operations<Names extends RequestName = RequestName> = {
  [Name in Names]: (argument: Argument<Name>) => Promise<Reply<Name>>;
};
export type EngineOperations = Operations<keyof typeof ENGINE_REQUESTS>;

/** What the application menu, or a second launch, asks of the page. */
export type Command =
  | { kind: 'search' }
  | { kind: 'connect' | 'review' | 'open-folder' | 'config-files' | 'undo' | 'redo' }
  | { kind: 'page'; page: PageId }
  | { kind: 'export'; format: ReportFormat }
  | { kind: 'move'; choice: Argument<'choose'> }
  | { kind: 'error'; text: string };

/** What the preload script exposes. Values cross as JSON, since Electron's own copy of a large view holds the page up. */
export interface Wire {
  requests: Record<string, (argument: unknown) => Promise<string>>;
  onView(listener: (json: string) => void): void;
  onCommand(listener: (json: string) => void): void;
  pathOf(file: object): string;
}

/** The wire with its values parsed, as `window.tare`. */
export interface Bridge extends Operations {
  /** The listener gets the newest view at once, if one has come. */
  onView(listener: (view: View) => void): void;
  onCommand(listener: (command: Command) => void): void;
  /** Where a dropped `File` lies. Empty for one that is not on the disk. */
  pathOf(file: object): string;
}
