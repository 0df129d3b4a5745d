// Starting a client for one session, with settings that are in none of its files.
import type { SessionKind } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import type { Setup, Site } from './client.ts';

/** What a person's own command says of the session. */
export interface Command {
  /** Where it has the client work, if not in the working folder. */
  folder?: string;
  session: SessionKind;
  /** In place of whatever its files choose. */
  model?: string;
  /** Those of its flags that change the request in a way that Tare does not price. */
  unpriced: string[];
}

export interface SessionSite extends Site {
  invocation: NonNullable<Site['invocation']>;
}

/** The session as it was read with its settings. */
export interface PlannedSession {
  site: SessionSite;
  setup: Setup;
  version: string;
}

export interface Handover {
  args: string[];
  variables: Variables;
  /** What may yet keep the profile from holding, in sentences. */
  doubts?: string[];
}

export interface Launcher {
  /** Throws for a command with which the session's settings would not hold. */
  commandOf(args: readonly string[], hasTerminal: boolean): Command;
  /** The settings that the command or its variables bring, as JSON. The profile's are added to them. */
  ownSettings(site: SessionSite): string;
  /** The client or its gateways read the session's files, so these have to be on the disk. */
  needsFiles: boolean;
  handover(planned: PlannedSession): Handover;
}
