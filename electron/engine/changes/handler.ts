import type { Change } from '../../../shared/changes/change.ts';
import type { Rule, Scope, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { CandidateEdit, EditContext, Setup } from '../../clients/kit/client.ts';
import type { PricedReading, Reading } from '../read/engine.ts';

/** Each is planned on the files as those before it leave them. Changes of one stage are tried together. */
export const STAGES = [
  'carries',
  'entries',
  'slim',
  'switches',
  'autonomy',
  'loading',
  'new-tools',
  'items',
  'agents',
  'guard',
] as const;

/** The project as the earlier stages leave it, and the client's editor for this one. */
export interface Planning {
  reading: PricedReading;
  context: EditContext;
  editor: ReturnType<Setup['editor']>;
}

/** How a tool can come to stand differently. A pattern is one of arguments, in a rule that holds for some only. */
export type Shift = 'on' | 'off' | 'looser' | 'stricter' | 'lost-pattern' | 'gained-pattern';

export type Who = 'me' | 'teammate';

/** What a change may do. The gate refuses all else. */
export interface Licence {
  /** The tools under this one's rule. By default, all of the change's server. */
  tool?: ToolRef;
  shifts: Shift[];
  /** The shifts are for this pattern of the tool only. */
  pattern?: string;
  /** The tool may come on, as long as every call of it is refused. */
  mayRevive?: boolean;
  /** Its server may start or stop. */
  startsOrStops?: boolean;
}

/** How the engine plans one kind of change. */
export interface ChangeHandler<Own> {
  stage: (typeof STAGES)[number];
  /** It is written as rules in its scope's file, so the gate may take it to a personal one. */
  isRule: boolean;
  /** Best first, or why there are none, in words that follow "Cannot …: ". */
  candidates(change: Own, planning: Planning): CandidateEdit[] | string;
  /** Whether the planned files, read back, say what was asked. A candidate's own `works` comes first. */
  isMade(change: Own, after: Reading, before: PricedReading, candidate: CandidateEdit): boolean;
  /** The rule in the way, once no candidate has worked. */
  blocker(change: Own, lastTry: Setup): Rule | null;
  mayAffect(change: Own, who: Who, candidate?: CandidateEdit): Licence;
  /** When the client notices, where that is not as for its rules. It follows the client's name. */
  takesEffect?: string;
  /** The changes that it brings with it. They are planned last. */
  followUps(change: Own, after: PricedReading, scope: Scope): Change[];
}

export function entryAsRule({ servers }: Setup, name: string): Rule | null {
  const server = servers.find((candidate) => candidate.name === name);
  return server ? { ...server.source, text: `The entry for ${name}` } : null;
}
