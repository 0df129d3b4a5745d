// How a tool stands differently in two readings, and whether the draft asked for that.

import { serverOf } from '../../../shared/changes/change.ts';
import type { Consent } from '../../../shared/changes/draft.ts';
import type { Autonomy, ToolRef } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { memoized } from '../../base/collections.ts';
import type { CandidateEdit, Setup, Verdict } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import type { Shift, Who } from '../changes/handler.ts';
import { handlerOf } from '../changes/handlers.ts';
import type { Plan } from '../plan/stage.ts';
import type { PricedReading } from '../read/engine.ts';

export interface Drift {
  tool: ToolRef;
  kind: Shift;
  /** Of arguments, for a rule that holds for some only. */
  pattern?: string;
  /** It comes on, and every call of it is refused. */
  isIdle?: boolean;
}

const CAUTION: Record<Autonomy, number> = { runs: 0, asks: 1, refused: 2 };

/** For a tool that its server says nothing about, and for one that it calls harmless. */
const cautionOf = ({ autonomy, byHints }: Verdict): number =>
  CAUTION[autonomy] + CAUTION[byHints?.({ readOnlyHint: true }) ?? autonomy];

export const loosens = ({ kind }: Drift): boolean => kind === 'on' || kind === 'looser' || kind === 'lost-pattern';

function driftOf(tool: ToolRef, was: Verdict, now: Verdict): Drift[] {
  if (now.offBy) return was.offBy ? [] : [{ tool, kind: 'off' }];
  const shift = cautionOf(now) - cautionOf(was);
  if (shift === 0 && !was.offBy && was.autonomy === now.autonomy && !was.byArgument?.size && !now.byArgument?.size)
    return [];
  // A tool whose every call was refused, and that now asks, has in effect come on.
  const opened = was.autonomy === 'refused' && now.autonomy === 'asks';
  const lost = [...(was.byArgument ?? [])].filter(
    ([pattern, autonomy]) => CAUTION[now.byArgument?.get(pattern) ?? now.autonomy] < CAUTION[autonomy],
  );
  const gained = [...(now.byArgument ?? [])].filter(([pattern]) => !was.byArgument?.has(pattern));
  const isIdle = [now.autonomy, ...(now.byArgument?.values() ?? [])].every((autonomy) => autonomy === 'refused');
  return [
    ...(was.offBy || opened ? [{ tool, kind: 'on', isIdle } as const] : []),
    ...(shift === 0 || opened ? [] : [{ tool, kind: shift < 0 ? 'looser' : 'stricter' } as const]),
    ...lost.map(([pattern]): Drift => ({ tool, kind: 'lost-pattern', pattern })),
    ...gained.map(([pattern]): Drift => ({ tool, kind: 'gained-pattern', pattern })),
  ];
}

/** It writes nothing new, so whatever then holds stood there before. */
const onlyTakesBack = ({ edits }: CandidateEdit): boolean =>
  edits.length > 0 && edits.every(({ op }) => op === 'release' || op === 'drop' || op === 'delete');

const RETURNING: Shift[] = ['looser', 'lost-pattern', 'gained-pattern'];

/** What the person asked for, and so what the gate lets pass. */
export interface Intent {
  allows(drift: Drift, who: Who): boolean;
  /** Servers that may start or stop. */
  servers: ReadonlySet<string | null>;
  consents: readonly Consent[];
}

/** Every tool, with those that these servers add later. */
export function toolsAtStake({ setup, inventory }: PricedReading, planned: Setup): ToolRef[] {
  const servers = new Set([...setup.servers, ...planned.servers].map(({ name }) => name));
  return [...inventory.tools, ...[...servers].map(anyToolOf)];
}

/** How each tool differs between two readings. */
export const driftsIn = (tools: readonly ToolRef[], before: Setup, after: Setup): Drift[] =>
  tools.flatMap((tool) => driftOf(tool, before.verdict(tool), after.verdict(tool)));

/** Only the drifts that loosen, which a tool that ends up off cannot have. */
export const looseningsIn = (tools: readonly ToolRef[], before: Setup, after: Setup): Drift[] =>
  tools.flatMap((tool) => {
    const now = after.verdict(tool);
    return now.offBy ? [] : driftOf(tool, before.verdict(tool), now).filter(loosens);
  });

export const isFuture = ({ server, name }: ToolRef): boolean => server !== null && name === anyToolOf(server).name;

export function intentOf(before: PricedReading, plan: Plan, consents: readonly Consent[]): Intent {
  const { setup, inventory } = before;
  const fixed = new Set<ToolRef>(inventory.tools.filter((tool) => tool.fixed));
  // By subject, for this person and for a teammate.
  const licences = { me: new Map<string, Shift[]>(), teammate: new Map<string, Shift[]>() };
  const revivable = { me: new Set<string>(), teammate: new Set<string>() };
  const subjectOf = (tool: ToolRef, pattern?: string): string =>
    `rule:${setup.ruleName(tool)}${pattern === undefined ? '' : `(${pattern})`}`;
  const servers = new Set<string | null>();
  for (const change of plan.changes) {
    const [handler, candidate, server] = [handlerOf(change), plan.candidates.get(change), serverOf(change)];
    const returning = handler.isRule && candidate && onlyTakesBack(candidate) ? RETURNING : [];
    for (const who of ['me', 'teammate'] as const) {
      const { tool, shifts, startsOrStops, pattern, mayRevive } = handler.mayAffect(change, who, candidate);
      if (!tool && server === undefined) continue;
      const subject = tool ? subjectOf(tool, pattern) : `server:${server}`;
      if (tool && mayRevive) revivable[who].add(subjectOf(tool));
      licences[who].set(subject, [...(licences[who].get(subject) ?? []), ...shifts, ...returning]);
      if (startsOrStops && server) servers.add(server);
    }
  }
  // A rule against all of a server's tools goes when it is split, or when the last of them is switched on.
  const opensUp = memoized(
    (server: string | null): boolean =>
      [...plan.candidates.values()].some(({ needs, reopens }) => reopens || needs?.includes('split')) ||
      (plan.changes.some((change) => change.kind === 'tool' && change.enabled && change.server === server) &&
        toolsOf(inventory, server).every((tool) => !plan.after(before).setup.verdict(tool).offBy)),
  );
  const allows = (drift: Drift, who: Who): boolean => {
    const { tool, kind } = drift;
    // No switch moves it, but a rule for another tool can take its question away.
    if (fixed.has(tool) && kind !== 'looser') return true;
    if (isFuture(tool) && (!loosens(drift) || (kind === 'on' && opensUp(tool.server)))) return true;
    const isLicensed = (subject: string): boolean => licences[who].get(subject)?.includes(kind) ?? false;
    if (drift.isIdle && revivable[who].has(subjectOf(tool))) return true;
    return [subjectOf(tool), subjectOf(tool, drift.pattern), `server:${tool.server}`].some(isLicensed);
  };
  return { allows, servers, consents };
}
