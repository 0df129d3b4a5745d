// The one way from what a person has chosen to a target, for the window and the command line alike.
import type { Settings } from '../stores/settings.ts';
import type { TeamClient } from '../stores/team-file.ts';
import { given, type TargetFlags } from './choices.ts';
import { clientChoices, defaultClient } from './client-choices.ts';
import type { Engine } from './engine.ts';
import { type Target, type TargetChoices, targetOf } from './target.ts';

export type Picks = Settings['picks'][string];

export interface Wishes {
  project: string;
  /** What a person has named. It comes before all else. */
  flags: TargetChoices;
  /** What a window has open. It comes before what is remembered, and a window can show any client that is set up. */
  open?: TargetFlags;
}

export const picksOf = ({ clientVersion, session, model, counter, window }: TargetFlags): Picks =>
  given({ clientVersion, session, model, counter, window });

/** A size that was picked for one model says nothing of another. */
export function overPicks(picks: Picks, later: Picks): Picks {
  const keepsModel = later.model === undefined || later.model === picks.model;
  return { ...picks, window: keepsModel ? picks.window : undefined, ...later };
}

function teamPicks(team: TeamClient, client = team.client): Picks {
  // Another client's version and model would mean nothing.
  return picksOf(team.client === client ? team : { ...team, clientVersion: undefined, model: undefined });
}

function unnamedClient(engine: Engine, { project, flags, open }: Wishes): string | undefined {
  const choices = clientChoices(engine.siteOf(project));
  const takesAny = open !== undefined || flags.demo;
  return (
    defaultClient(choices, open?.client) ??
    defaultClient(choices, engine.settings.readIfSound()?.lastClient) ??
    (takesAny ? choices.find(({ configured }) => configured)?.id : undefined)
  );
}

/** Flags, then the `team`'s file if its budget is meant, then the window's picks. Null where no client is evident. */
export function chooseTarget(engine: Engine, wishes: Wishes, team?: TeamClient): Target | null {
  const { project, flags, open } = wishes;
  const client = flags.client ?? team?.client ?? unnamedClient(engine, wishes);
  if (client === undefined) return null;
  const remembered = engine.settings.readIfSound()?.picks[client] ?? {};
  // A budget that leaves out a person's own files is meant to be the same for everyone, so their picks stay out too.
  const isForEveryone = team?.scopes !== undefined && !team.scopes.includes('user');
  const own = isForEveryone ? {} : overPicks(remembered, open?.client === client ? picksOf(open) : {});
  const named = { ...(team && teamPicks(team, flags.client)), ...picksOf(flags) };
  return targetOf(engine.environment, project, client, { ...flags, ...overPicks(own, named) });
}
