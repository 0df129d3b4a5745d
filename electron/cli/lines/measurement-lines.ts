import { formatAge, formatDoubt, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { leftOutItemsOf, leftOutOf, type Measurement, unknownItemsOf } from '../../features/budget/measurement.ts';
import { isMisdated, type Lapse, UNPINNED_DAYS } from '../../features/budget/status.ts';
import { unlistedLine } from '../common/problems.ts';

const LAPSES: Record<Lapse, string> = {
  outdated: 'is for another entry, counter or model; renew it with --save',
  expired: `is over ${UNPINNED_DAYS} days old, and its entry pins no version; renew it with --save, or pin one`,
  misdated: 'is dated in the future; renew it with --save',
};

function ageOf(measuredAt: number | null, now: number): string {
  if (measuredAt === null) return 'is unmeasured';
  return isMisdated(measuredAt)
    ? 'has figures that are dated in the future'
    : `was measured ${formatAge(measuredAt, now)}, which is too old`;
}

const MOST_UNKNOWN_ITEMS = 8;

function unknownItemLines(measurement: Measurement): string[] {
  const { inventory, budget, scopes } = measurement;
  if (budget.total === 'request' && inventory.unverified)
    return [
      `Only the tools of ${inventory.client.title} are counted, so its whole request is unknown. Give a budget for the tools, without --request.`,
    ];
  const [lack, next] = scopes
    ? ['in .tare.json', 'then commit its figure with: tare check --save']
    : ['yet', 'and Tare takes the figure from its history.'];
  const lines = unknownItemsOf(measurement).map(({ kind, name }) => {
    const subject = `The ${ITEM_LABELS[kind].noun} ${plainLine(name)} has no figure`;
    return measurement.writable.setup.items?.some((provider) => provider.kind === kind && provider.readsSession)
      ? `${subject} ${lack}, as only a session shows what it adds. Ask ${inventory.client.title} something in a new session here, ${next}`
      : `${subject}, so the request may be larger. See it with: tare list --all`;
  });
  const more = lines.length - MOST_UNKNOWN_ITEMS;
  return [
    ...lines.slice(0, MOST_UNKNOWN_ITEMS),
    ...(more > 0 ? [`The same goes for ${plural(more, 'more item')}.`] : []),
  ];
}

/** Why the verdict is in doubt, and what stands in for a measurement. */
export function measurementLines(measurement: Measurement, now: number): string[] {
  const { inventory, unmeasured, lapses, scopes, isComplete } = measurement;
  const leftOut = [
    ...leftOutOf(measurement).map(({ name, tokens }) => `${plainLine(name)} (${formatTokens(tokens)})`),
    ...leftOutItemsOf(measurement).map(
      ({ kind, count, tokens }) => `${plural(count, ITEM_LABELS[kind].noun)} (${formatTokens(tokens || null)})`,
    ),
  ];
  const why = (server: Server): string => {
    const { name, state, measuredAt, untrusted } = server;
    if (!isComplete(name))
      return `${plainLine(name)} did not list all its tools, as its pages go wrong. Update it, or tell its author.`;
    const lapse = lapses.get(name);
    const snapshotNote = lapse ? ` Its snapshot in .tare.json ${LAPSES[lapse]}.` : '';
    if (state === 'failed') return `${unlistedLine(server)}${snapshotNote}`;
    const next = state === 'needs-sign-in' ? 'It needs sign-in.' : `Add --connect${untrusted ? ' --trust' : ''}.`;
    return `${formatDoubt(server) ?? `${plainLine(name)} ${ageOf(measuredAt, now)}.`} ${next}${snapshotNote}`;
  };
  const standIns = inventory.servers.filter(({ fromSnapshot }) => fromSnapshot);
  return [
    ...(leftOut.length > 0
      ? [`Not counted, as this budget is for the ${scopes?.join(' and ')} scope only: ${leftOut.join(', ')}.`]
      : []),
    ...unmeasured.map(why),
    ...unknownItemLines(measurement),
    ...standIns.map(
      ({ name, measuredAt }) =>
        `${plainLine(name)} has no newer figures here: the snapshot in .tare.json, taken ${formatAge(measuredAt ?? now, now)}, stands in for it.`,
    ),
  ];
}
