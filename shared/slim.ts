import type { SlimChange } from './draft.ts';
import { capField, capWords } from './result-cap.ts';
import type { Row } from './rows.ts';
import type { Share, Totals } from './totals.ts';

export const SLIM_MODES = ['trim', 'brief', 'group', 'search', 'off'] as const;
export type SlimMode = (typeof SLIM_MODES)[number];

/** The modes that put tools behind other names. Tare never picks one by itself. */
export const hidesNames = (mode: SlimMode): boolean => mode === 'group' || mode === 'search';

/** What a person chooses for one server's gateway. Tools go by the server's own names for them. */
export interface SlimSettings {
  mode: SlimMode;
  /** In `group`: the domain that a tool was moved to. */
  groups: [tool: string, domain: string][];
  /** In place of the server's own. */
  descriptions: [tool: string, text: string][];
  /** Tools that stay whole, and under their own names. */
  unwrapped: string[];
  /** In tokens, the most text that one result may hold. */
  maxResult?: number;
}

export const NO_SLIM: SlimSettings = { mode: 'off', groups: [], descriptions: [], unwrapped: [] };

/** Whether these settings ask anything of the gateway. */
export const isSlimmed = ({ mode, maxResult }: SlimSettings): boolean => mode !== 'off' || maxResult !== undefined;

/** Such as "brief, results capped at 4,000 tokens". */
export const slimWords = ({ mode, maxResult }: SlimSettings): string =>
  maxResult === undefined ? mode : `${mode === 'off' ? '' : `${mode}, `}${capWords(maxResult)}`;

/** All that an entry tells the gateway about its tools. */
export interface GatewaySettings extends SlimSettings {
  /** Switched off here, for a client that has no setting for it. */
  off: string[];
  /** Rows that the person moved tools to, since the gateway does not read Tare's own folder. */
  rows: [tool: string, row: Row][];
  /** In `group`: each group's tools as they were at slimming, so that no update of the server renames one. */
  wrappers?: [name: string, tools: string[]][];
}

/** Where one of the server's tools stands under some settings. */
export interface SlimPlacement {
  name: string;
  /** The gateway's tool that it is called through. Null where it is a tool of its own, or off. */
  inside: string | null;
  /** The domain that `group` gives it, or that it was moved to. Empty where too few tools share one. */
  domain: string;
  enabled: boolean;
  /** Why it stays a tool of its own in `group` and `search`, in a few words. */
  keptWhole: string | null;
  /** The server's own. */
  description: string;
  /** What it adds under these settings, and what it would with the server's own description. */
  tokens: number;
  tokensUnedited: number;
}

/** One mode's figures for one server, in this client. */
export interface SlimChoice {
  mode: SlimMode;
  /** The server's share of the request, and the whole request. */
  share: Share;
  totals: Totals;
  /** How many tools the client is given. */
  tools: number;
  /** Rounds that the model needs before it can call an operation for the first time, at least and at most. */
  extraRounds: [number, number];
  /** That price, in a sentence. */
  price: string;
  /** What this mode cannot do here, in sentences. */
  notes: string[];
  placements: SlimPlacement[];
}

export interface SlimPreview {
  server: string;
  /** One for each mode, `off` included, all with the same edits. */
  choices: SlimChoice[];
  /** Null where none pays. */
  recommended: SlimMode | null;
  /** Why that one, or why none. */
  reason: string;
  /** Why the entry cannot be rewritten, if so. */
  obstacle: string | null;
}

/** One server among all that Slim could take. */
export interface SlimCandidate {
  server: string;
  /** The one in use. */
  mode: SlimMode;
  maxResult?: number;
  /** The server's share under each mode. */
  upfront: Record<SlimMode, number>;
  obstacle: string | null;
}

/** A mode that pays for a server that is not slimmed yet. */
export interface SlimOffer {
  server: string;
  mode: SlimMode;
  saves: number;
  /** The cap that the server has, which stays. */
  maxResult?: number;
}

export interface SlimAdvice {
  servers: SlimCandidate[];
  /** The largest saving first. */
  offers: SlimOffer[];
  /** The whole request as it is, and with every offer taken. */
  before: Totals;
  after: Totals;
}

export const changeFor = ({ server, mode, maxResult }: SlimOffer): SlimChange => ({
  kind: 'slim',
  name: server,
  settings: { ...NO_SLIM, mode, ...capField(maxResult) },
});

/** What signing out does to a slimmed server. */
export const WITHOUT_SIGN_IN =
  'Once you sign out, the client gets no tools from it until you sign in again or switch Slim off.';
