// How a `choose` request changes what the window looks at.
import { given, type TargetFlags } from '../../engine/read/choices.ts';
import type { Picks } from '../../engine/read/choose-target.ts';

type Place = Pick<TargetFlags, 'project' | 'client' | 'demo'>;

export interface PickChange {
  set: Picks;
  /** Back to their defaults, unless they are also set. */
  reset: string[];
}

export const NO_PICKS: PickChange = { set: {}, reset: [] };

/** In a request, null asks for the default. */
export function changeOfPicks(asked: { [Name in keyof Picks]: Picks[Name] | null }): PickChange {
  const named = Object.entries(given(asked));
  const set = Object.fromEntries(named.filter(([, value]) => value !== null));
  const reset = named.map(([name]) => name);
  // A size that was given for one model says nothing of the next.
  return { set, reset: reset.includes('model') ? [...reset, 'window'] : reset };
}

export function withPicks(earlier: TargetFlags, { set, reset }: PickChange): TargetFlags {
  const kept = Object.entries(earlier).filter(([name]) => !reset.includes(name));
  return { ...Object.fromEntries(kept), ...set };
}

/** The choices after a move. Nothing goes along into the demo, and only the project to another client. */
export function choicesAt(
  to: Place,
  earlier: TargetFlags,
  openClient: string | undefined,
  beforeDemo: TargetFlags,
): TargetFlags {
  const wasDemo = earlier.demo ?? false;
  // Opening a folder leaves the demo.
  const demo = to.demo ?? (wasDemo && !to.project);
  const place = { ...given(to), demo };
  if (demo !== wasDemo) return demo || to.project || to.client ? place : { ...beforeDemo, demo };
  if (to.client && to.client !== openClient) return { project: earlier.project, ...place };
  return { ...earlier, ...place };
}
