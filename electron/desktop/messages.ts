import type { ENGINE_REQUESTS, View } from '../../shared/ipc.ts';
import type { Environment } from '../base/environment.ts';
import { sentenceOf, TareError } from '../base/errors.ts';
import type { TargetFlags } from '../engine/read/choices.ts';

export const VIEW_CHANNEL = 'tare:view';
export const COMMAND_CHANNEL = 'tare:command';
export const requestChannel = (name: string): string => `tare:request:${name}`;
/** Names a request to the preload, which would take longer to set up their schemas than to do all the rest. */
export const REQUEST_FLAG = '--tare-request=';

export type EngineRequestName = keyof typeof ENGINE_REQUESTS;

/** A failure travels as a value, because Electron would wrap a thrown message in its own words. */
export type Outcome = { ok: true; value: unknown } | { ok: false; message: string };

export async function outcomeOf(work: () => unknown): Promise<Outcome> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, message: sentenceOf(error) };
  }
}

export function valueFrom(outcome: Outcome): unknown {
  if (!outcome.ok) throw new TareError('unexpected', outcome.message);
  return outcome.value;
}

export interface EngineStart {
  environment: Environment;
  /** The environment still lacks the login shell's variables. */
  askShell: boolean;
  argv: string[];
  /** Laid over the arguments, so that an engine started again picks up where the last one stopped. */
  resume: TargetFlags;
}

export type ToEngine = { kind: 'request'; id: number; name: EngineRequestName; argument: unknown } | { kind: 'close' };

export type FromEngine =
  | { kind: 'environment'; environment: Environment }
  | { kind: 'view'; view: View }
  | { kind: 'reply'; id: number; outcome: Outcome };
