import type { SlimChange } from './changes/slim.ts';
import { capField } from './inventory/result-cap.ts';
import { NO_SLIM, type SlimMode } from './inventory/slim-settings.ts';
import type { Share, Totals } from './totals/totals.ts';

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
  /** Up front in the whole request, against `off`. Null where that is unknown. */
  saving: number | null;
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
