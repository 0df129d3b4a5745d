import { type Change, type Draft, isSwitch, type Offer, type Refusal } from '../../shared/draft.ts';
import { formatList } from '../../shared/format.ts';
import { type Rule, toolId } from '../../shared/inventory.ts';
import type { Setup } from '../clients/client.ts';
import { keyOf } from '../files/edits.ts';
import type { Snapshot } from './engine.ts';
import type { Failure, Plan } from './plan.ts';

export const nameOf = (change: Change): string => (change.kind === 'tool' ? change.name : `the server ${change.name}`);

/** Reads on from "Cannot". The changes are all of one kind, and go one way. */
function wishOf(first: Change, changes: Change[]): string {
  const names = formatList(changes.map(nameOf));
  return isSwitch(first) ? `switch ${names} ${first.enabled ? 'on' : 'off'}` : `${first.action} ${names}`;
}

function ruleInTheWay({ change, lastTry }: Failure): Rule | null {
  if (change.kind === 'tool') return lastTry.verdict(change)[change.enabled ? 'offBy' : 'onBy'];
  const server = lastTry.servers.find(({ name }) => name === change.name);
  const offBy = change.kind === 'server' ? server?.offBy : null;
  return server ? (offBy ?? { ...server.source, text: `The entry for ${server.name}` }) : null;
}

function causeOf(failure: Failure, rule: Rule | null, offers: Offer[]): string {
  if (failure.obstacle) return failure.obstacle;
  if (!rule) return 'the client has no setting for that in this scope. Choose another scope.';
  const place = `${rule.text} in ${rule.file} is in the way.`;
  if (rule.scope === 'managed') return `${place} That file is managed: ask whoever administers this machine.`;
  if (rule.scope === 'environment') return `${place} Change that variable where it is set.`;
  return offers.length > 0 ? place : `${place} Edit it by hand.`;
}

/** One refusal for each cause. `helps` tries an offer out, so that none is made which would fail too. */
export function refusalsOf(failures: Failure[], helps: (offer: Offer, changes: Change[]) => boolean): Refusal[] {
  const groups = new Map<string, Failure[]>();
  for (const failure of failures) {
    const cause = keyOf([wishOf(failure.change, []), failure.obstacle ?? ruleInTheWay(failure)]);
    groups.set(cause, [...(groups.get(cause) ?? []), failure]);
  }
  return [...groups.values()].flatMap(([first, ...rest]): Refusal[] => {
    if (!first) return [];
    const changes = [first, ...rest].map(({ change }) => change);
    const candidates = first.withheld.flatMap(({ needs = [], offer }) =>
      offer ? [{ consents: needs, ...offer }] : [],
    );
    const distinct = [...new Map(candidates.map((offer) => [keyOf(offer.consents), offer])).values()];
    const offers = distinct.filter((offer) => helps(offer, changes));
    const rule = first.obstacle ? null : ruleInTheWay(first);
    return [
      { changes, rule, offers, message: `Cannot ${wishOf(first.change, changes)}: ${causeOf(first, rule, offers)}` },
    ];
  });
}

/** Refuses a plan that would move a switch, or change what asks, beyond what the draft covers. */
export function collateralOf({ setup, inventory }: Snapshot, { changes }: Draft, plan: Plan): Refusal[] {
  const after: Setup = plan.after.setup;
  const servers = new Set(
    changes.flatMap((change) =>
      change.kind === 'server' || (change.kind === 'entry' && change.action !== 'change') ? [change.name] : [],
    ),
  );
  const rules = new Set(changes.flatMap((change) => (change.kind === 'tool' ? [setup.ruleName(change)] : [])));
  const stateIn = (reading: Setup, tool: (typeof inventory.tools)[number]): string => {
    const { offBy, autonomy } = reading.verdict(tool);
    return offBy ? 'off' : autonomy;
  };
  const tools = inventory.tools
    .filter((tool) => !rules.has(tool.ruleName) && !(tool.server !== null && servers.has(tool.server)) && !tool.fixed)
    .filter((tool) => stateIn(setup, tool) !== stateIn(after, tool));
  const stopped = setup.servers.filter(
    ({ name, starts }) =>
      !servers.has(name) && after.servers.some((server) => server.name === name && server.starts !== starts),
  );
  const [tool] = tools;
  const hit = [...tools.map(({ wireName }) => wireName), ...stopped.map(({ name }) => `the server ${name}`)];
  if (hit.length === 0) return [];
  const rule = tool ? (after.verdict(tool).offBy ?? setup.verdict(tool).offBy) : null;
  const through = rule ? `, through ${rule.text} in ${rule.file}` : '';
  const message = `This would also change ${formatList(hit)}${through}. Switch those too, or give the servers names that differ more.`;
  return [{ changes, rule, offers: [], message }];
}

/** Changes that name something which is not there, or which no rule can switch. */
export function impossibleOf({ inventory }: Snapshot, { changes }: Draft): Refusal[] {
  const tools = new Map(inventory.tools.map((tool) => [tool.id, tool]));
  const servers = new Set(inventory.servers.map(({ name }) => name));
  return changes.filter(isSwitch).flatMap((change): Refusal[] => {
    const server = change.kind === 'server' ? change.name : change.server;
    const fixed = change.kind === 'tool' && !change.enabled && tools.get(toolId(change))?.fixed;
    const cause = server !== null && !servers.has(server) ? `${server} is no longer configured` : fixed;
    return cause
      ? [{ changes: [change], rule: null, offers: [], message: `Cannot switch ${nameOf(change)}: ${cause}.` }]
      : [];
  });
}
