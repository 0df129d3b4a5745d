import * as z from 'zod/mini';
import {
  type Inventory,
  type LoadingOption,
  type Rule,
  SCOPES,
  type Scope,
  type Server,
} from '../inventory/inventory.ts';
import type { RequestPart } from '../totals/parts.ts';
import type { Share, Totals } from '../totals/totals.ts';
import { type AnySwitch, type Change, changeShape, type Switch } from './change.ts';
import type { Figure } from './figure.ts';

/**
 * What a change may do only once the user has agreed.
 * `edit`: edit the file in the way, though it is outside the chosen scope.
 * `split`: replace a wildcard rule by one rule for each tool that it covers today.
 * `move`: move a user-level deny into each of the user's other projects.
 * `override`: let a list in the team's file take the place of each teammate's own, where the client has none that adds.
 * `share`: put a person's own entry into a project's file that reaches the team.
 * `loosen`: let a tool that asks run without asking.
 */
export const CONSENTS = ['edit', 'split', 'move', 'override', 'share', 'loosen'] as const;
export type Consent = (typeof CONSENTS)[number];

export const draftShape = z.strictObject({
  changes: z.array(changeShape),
  /** For the changes that name none. */
  scope: z.enum(SCOPES),
  /** Nobody chose the scope, so a change that it cannot safely hold may go to a personal one. */
  byDefault: z.optional(z.boolean()),
  consents: z.array(z.enum(CONSENTS)),
  /** The profile that it was made from, with the ids of the changes which that asked for. */
  profile: z.optional(z.strictObject({ name: z.string(), overlay: z.boolean(), changes: z.array(z.string()) })),
});

export type Draft = z.infer<typeof draftShape>;

export const draftPlaceShape = z.strictObject({ client: z.string(), project: z.string() });
export type DraftPlace = z.infer<typeof draftPlaceShape>;

/** What outlasts a quit. A consent does not, and `scope` is null where nobody chose one. */
export const keptDraftShape = z.strictObject({ changes: z.array(changeShape), scope: z.nullable(z.enum(SCOPES)) });
export type KeptDraft = z.infer<typeof keptDraftShape>;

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

/** What a draft does in one project. */
export interface ProjectOutcome {
  /** Or `NEW_PROJECTS`. */
  path: string;
  before: Totals;
  after: Totals;
  /** Of `after`. */
  parts: RequestPart[];
  /** The switches that end up in another position, whether or not the draft names them here. */
  moved: AnySwitch[];
  /** Those of the review's files that lie in its folder. */
  files: string[];
}

/** A draft resolved through the client's own rules. It can be applied while `refusals` is empty. */
export interface Review extends Figure {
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
  /** For a draft that names projects: each that it changes, the default first. */
  projects?: ProjectOutcome[];
}

/** A loading option, with the totals that moving it would give on top of a draft. `after` is null where it cannot be moved. */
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
  /** The servers whose tools it names, and the scopes that it wrote to. Release 0.1.0 kept neither. */
  servers: string[];
  scopes: Scope[];
  files: FileDiff[];
  undone: boolean;
  /** It is undone, and the journal holds what it takes to make it again. */
  redoable: boolean;
}

/** In the scope that a person gets who chooses none. */
export const emptyDraft = ({ scopes }: Inventory): Draft => ({
  changes: [],
  scope: scopes[0]?.scope ?? 'user',
  byDefault: true,
  consents: [],
});
