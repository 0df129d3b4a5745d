import type { Row } from '../base/rows.ts';
import { capWords } from './result-cap.ts';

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
