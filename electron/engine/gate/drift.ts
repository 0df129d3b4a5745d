// How a tool stands differently in two readings, and whether the draft asked for that.
import type { Change, Consent } from '../../../shared/changes/draft.ts';
import type { Autonomy, ToolRef } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { memoized } from '../../base/collections.ts';
import type { CandidateEdit, Setup, Verdict } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import type { Plan } from '../plan/plan.ts';
import type { PricedReading } from '../read/engine.ts';

export interface Drift {
  tool: ToolRef;
  kind: 'on' | 'off' | 'looser' | 'stricter' | 'lost-pattern' | 'gained-pattern';
  /** Of arguments, for a rule that holds for some only. */
  pattern?: string;
}

const CAUTION: Record<Autonomy, number> = { runs: 0, asks: 1, refused: 2 };

/** For a tool that its server says nothing about, and for one that it calls harmless. */
const cautionOf = ({ autonomy, byHints }: Verdict): number =>
  CAUTION[autonomy] + CAUTION[byHints?.({ readOnlyHint: true }) ?? autonomy];

export const loosens = ({ kind }: Drift): boolean => kind === 'on' || kind === 'looser' || kind === 'lost-pattern';

function driftOf(tool: ToolRef, was: Verdict, now: Verdict): Drift[] {
  if (now.offBy) return was.offBy ? [] : [{ tool, kind: 'off' }];
  const shift = cautionOf(now) - cautionOf(was);
  // A tool whose every call was refused, and that now asks, has in effect come on.
  const opened = was.autonomy === 'refused' && now.autonomy === 'asks';
  const lost = [...(was.byArgument ?? [])].filter(
    ([pattern, autonomy]) => CAUTION[now.byArgument?.get(pattern) ?? now.autonomy] < CAUTION[autonomy],
  );
  const gained = [...(now.byArgument ?? [])].filter(([pattern]) => !was.byArgument?.has(pattern));
  return [
    ...(was.offBy || opened ? [{ tool, kind: 'on' } as const] : []),
    ...(shift === 0 || opened ? [] : [{ tool, kind: shift < 0 ? 'looser' : 'stricter' } as const]),
    ...lost.map(([pattern]): Drift => ({ tool, kind: 'lost-pattern', pattern })),
    ...gained.map(([pattern]): Drift => ({ tool, kind: 'gained-pattern', pattern })),
  ];
}

/** It writes nothing new, so whatever then holds stood there before. */
const onlyTakesBack = ({ edits }: CandidateEdit): boolean =>
  edits.length > 0 && edits.every(({ op }) => op === 'release' || op === 'drop' || op === 'delete');

/** What a change may do to the tools that it names. */
function licenceOf(change: Change, candidate: CandidateEdit | undefined, who: Who): Drift['kind'][] {
  const returning: Drift['kind'][] =
    candidate && onlyTakesBack(candidate) ? ['looser', 'lost-pattern', 'gained-pattern'] : [];
  switch (change.kind) {
    case 'tool':
    case 'server':
      return change.enabled ? ['on', 'stricter', ...returning] : ['off', 'stricter', ...returning];
    case 'autonomy':
      // A team's rule for a tool takes the place of a teammate's own, which may have had it off.
      return ['on', 'looser', 'stricter', ...returning];
    case 'new-tools':
      return ['on', 'off', 'stricter', ...returning];
    case 'entry':
      if (who === 'teammate') return ['on', 'off', 'stricter'];
      return change.action === 'change' ? [] : ['on', 'off', 'looser', 'stricter'];
    case 'loading':
    case 'agent':
    case 'slim':
      return [];
  }
}

export type Who = 'me' | 'teammate';

/** What the person asked for, and so what the gate lets pass. */
export interface Intent {
  allows(drift: Drift, who: Who): boolean;
  /** Servers that may start or stop. */
  servers: ReadonlySet<string | null>;
  consents: readonly Consent[];
}

/** Finds how each tool differs between two readings, with those that these servers add later. */
export function driftsIn(
  { setup, inventory }: PricedReading,
  planned: Setup,
): (before: Setup, after: Setup) => Drift[] {
  const servers = new Set([...setup.servers, ...planned.servers].map(({ name }) => name));
  const tools = [...inventory.tools, ...[...servers].map(anyToolOf)];
  return (before, after) => tools.flatMap((tool) => driftOf(tool, before.verdict(tool), after.verdict(tool)));
}

export const isFuture = ({ server, name }: ToolRef): boolean => server !== null && name === anyToolOf(server).name;

export function intentOf({ setup, inventory }: PricedReading, plan: Plan, consents: readonly Consent[]): Intent {
  const fixed = new Set<ToolRef>(inventory.tools.filter((tool) => tool.fixed));
  const licences = new Set<string>();
  for (const change of plan.changes) {
    const named = change.kind === 'new-tools' ? anyToolOf(change.name) : 'server' in change ? change : null;
    const subject = named ? `rule:${setup.ruleName(named)}` : `server:${change.name}`;
    for (const who of ['me', 'teammate'] as const)
      for (const kind of licenceOf(change, plan.candidates.get(change), who)) licences.add(`${who} ${kind} ${subject}`);
  }
  // A rule against all of a server's tools goes when it is split, or when the last of them is switched on.
  const opensUp = memoized(
    (server: string | null): boolean =>
      [...plan.candidates.values()].some(({ needs }) => needs?.includes('split')) ||
      (plan.changes.some((change) => change.kind === 'tool' && change.enabled && change.server === server) &&
        toolsOf(inventory, server).every((tool) => !plan.after.setup.verdict(tool).offBy)),
  );
  const allows = (drift: Drift, who: Who): boolean => {
    const { tool, kind } = drift;
    // No switch moves it, but a rule for another tool can take its question away.
    if (fixed.has(tool) && kind !== 'looser') return true;
    if (isFuture(tool) && (!loosens(drift) || (kind === 'on' && opensUp(tool.server)))) return true;
    return (
      licences.has(`${who} ${kind} rule:${setup.ruleName(tool)}`) ||
      licences.has(`${who} ${kind} server:${tool.server}`)
    );
  };
  const servers = plan.changes.flatMap((change) =>
    change.kind === 'server' || (change.kind === 'entry' && change.action !== 'change') ? [change.name] : [],
  );
  return { allows, servers: new Set(servers), consents };
}
