// How a client can have something off by default and on in some projects. Each way is planned and gated, and the first
// that passes is taken.
import { type Cell, isCell, positionIn, subjectOf } from '../../../shared/changes/cells.ts';
import { type AnySwitch, type Change, labelOf, serverOf } from '../../../shared/changes/change.ts';
import type { Draft, Offer, Refusal } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatList, plural } from '../../../shared/inventory/format.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { baseName } from '../../../shared/inventory/paths.ts';
import { groupedBy } from '../../base/collections.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { JournalState } from '../../files/journal.ts';
import { isOwnEntry } from '../changes/carry.ts';
import { gatedPlan } from '../gate/gate.ts';
import type { Projects } from '../plan/projects.ts';
import type { PricedReading, Reading } from '../read/engine.ts';
import { entryAt } from '../read/entries.ts';
import { projectName } from '../read/target.ts';

/** All that a draft says of one server, tool or item. */
interface Wish {
  subject: AnySwitch;
  /** Undefined where the default is to stay. */
  byDefault: boolean | undefined;
  on: PricedReading[];
  off: PricedReading[];
  /** The reading of a new project, and those of the known ones. */
  fresh: PricedReading;
  known: PricedReading[];
}

interface Way {
  changes: Change[];
  note?: string;
  waitsFor?: Offer;
}

function isOnIn({ setup }: Reading, subject: AnySwitch): boolean {
  if (subject.kind === 'server') return setup.servers.some(({ name, offBy }) => name === subject.name && !offBy);
  if (subject.kind === 'tool')
    return !setup.verdict(subject).offBy && [null, ...setup.servers.map(({ name }) => name)].includes(subject.server);
  return setup.items?.find(({ kind }) => kind === subject.item)?.offBy(subject.name) === null;
}

/** The user scope for the default, and for a project the narrowest that its client has. */
const placeOf = ({ target, setup }: Reading): { project: string; scope: Scope } => ({
  project: projectName(target),
  scope: (!target.isNew && setup.scopes[0]?.scope) || 'user',
});

const switched = ({ subject }: Wish, reading: Reading, enabled: boolean): Change => ({
  ...subject,
  ...placeOf(reading),
  enabled,
});

/** The subject itself, or the server that a tool is of. */
const entryIn = ({ setup }: Reading, subject: AnySwitch): ServerEntry | undefined =>
  setup.servers.find(({ name }) => name === serverOf(subject));

function writtenIn(reading: PricedReading, name: string): string {
  const place = reading.setup.entries.placeOf(name);
  return keyOf(place && entryAt(reading, place));
}

const carried = ({ subject }: Wish, to: Reading, from: Reading, liftsRules = false): Change => ({
  kind: 'carry',
  name: serverOf(subject) ?? '',
  from: from.target.project,
  liftsRules,
  ...placeOf(to),
});

const removed = ({ subject: { name } }: Wish, reading: Reading): Change => ({
  kind: 'entry',
  action: 'remove',
  name,
  ...placeOf(reading),
});

const namesOf = (readings: readonly Reading[]): string =>
  formatList(readings.map(({ target }) => baseName(target.project)));

/** The default in the user's file, and each exception in its project's. */
const overriding = (wish: Wish): Way => ({
  changes: [
    ...(wish.byDefault === undefined ? [] : [switched(wish, wish.fresh, wish.byDefault)]),
    ...wish.on.map((reading) => switched(wish, reading, true)),
  ],
});

/** For a server that some of the projects lack, since the person has it only in others. */
function bringing(wish: Wish): Way[] | string {
  const { subject, fresh, known, byDefault } = wish;
  const holders = known.filter((reading) => entryIn(reading, subject)?.source.scope === 'local');
  const [donor] = holders;
  if (!donor) return 'you have no entry of your own for it. Add it as a server of yours first.';
  if (new Set(holders.map((reading) => writtenIn(reading, subject.name))).size > 1)
    return `its entries in ${namesOf(holders)} differ, so it is not clear which is meant. Add it as a server there.`;
  const [having, lacking] = [true, false].map((has) =>
    wish.on.filter((reading) => !!entryIn(reading, subject) === has),
  );
  const stayOn = (having ?? []).map((reading) => switched(wish, reading, true));
  if (!byDefault) return [{ changes: [...(lacking ?? []).map((reading) => carried(wish, reading, donor)), ...stayOn] }];
  // The copies would hide every later edit of the user's entry. One that hides a team's entry is there for that.
  const copies = holders.filter((reading) => entryIn(reading, subject)?.shadows.length === 0);
  const note = `${subject.name} moves back to your user scope, so new projects get it.`;
  return [{ changes: [carried(wish, fresh, donor), ...copies.map((copy) => removed(wish, copy)), ...stayOn], note }];
}

/** Where a project can have its say only in an entry of its own. */
function movingEntry(wish: Wish): Way[] {
  const { subject, fresh, byDefault } = wish;
  const isOffByDefault = !(byDefault ?? isOnIn(fresh, subject));
  const keepers = wish.on.filter((reading) => entryIn(reading, subject)?.source.scope === 'user');
  const own = entryIn(fresh, subject);
  if (!isOffByDefault || keepers.length === 0 || !own || !isOwnEntry(own)) return [];
  const on = wish.on.map((reading) => switched(wish, reading, true));
  const copying = { changes: [...keepers.map((keeper) => carried(wish, keeper, keeper)), ...overriding(wish).changes] };
  const moving = {
    changes: [...keepers.map((keeper) => carried(wish, keeper, keeper, true)), removed(wish, fresh), ...on],
    note: `${fresh.target.client.title} lets no project override a server that is off for all, so the entry for ${subject.name} moves from your user scope into ${namesOf(keepers)}. New projects will not have it.`,
  };
  return subject.kind === 'server' ? [copying, moving] : [copying];
}

/** The last resort, which cannot reach a project that is not there yet. */
function spreading(wish: Wish): Way[] {
  const { subject, fresh, known, on, byDefault } = wish;
  if (byDefault !== false || on.length === 0 || !isOnIn(fresh, subject)) return [];
  const others = known.filter(
    (reading) => !on.includes(reading) && positionIn(reading.inventory, subject) !== false && isOnIn(reading, subject),
  );
  const { subject: name } = labelOf(subject);
  return [
    {
      changes: [
        ...others.map((reading) => switched(wish, reading, false)),
        ...on.map((reading) => switched(wish, reading, true)),
      ],
      note: `${fresh.target.client.title} lets no project override a rule for all against ${name}, so it goes off in your ${plural(others.length, 'other known project')} one by one. New projects will have it on.`,
    },
  ];
}

function waysFor(wish: Wish): Way[] | string {
  const { subject, fresh, on, byDefault } = wish;
  const isLacking = (reading: Reading): boolean => subject.kind === 'server' && !entryIn(reading, subject);
  if (isLacking(fresh)) {
    const rest = { ...wish, byDefault: undefined };
    return byDefault || on.some(isLacking) ? bringing(wish) : [overriding(rest)];
  }
  return [overriding(wish), ...movingEntry(wish), ...spreading(wish)];
}

function wishOf(cells: [Cell, ...Cell[]], projects: Projects): Wish {
  const fresh = projects.of({ project: NEW_PROJECTS });
  const where = (enabled: boolean): PricedReading[] => [
    ...new Set(cells.filter((cell) => cell.enabled === enabled && cell.project !== NEW_PROJECTS).map(projects.of)),
  ];
  return {
    subject: cells[0],
    byDefault: cells.findLast(({ project }) => project === NEW_PROJECTS)?.enabled,
    on: where(true),
    off: where(false),
    fresh,
    known: projects.all.filter((reading) => reading !== fresh),
  };
}

/** The first way that passes, with what has to go off beside it. With none, the first, so that its refusals are heard. */
function bestOf(ways: readonly Way[], wish: Wish, projects: Projects, draft: Draft, journal: JournalState): Way {
  const { subject, known, on, off, byDefault } = wish;
  for (const way of ways) {
    // A way that only waits for this consent is offered, in place of a worse one that needs none.
    const tried: Draft = { ...draft, changes: way.changes, consents: [...draft.consents, 'share'] };
    const { plan, refusals } = gatedPlan(projects, tried, journal);
    if (plan.failures.length + refusals.length > 0) continue;
    const offers = [...plan.candidates.values()].flatMap(
      ({ needs, offer }) => (needs?.includes('share') && offer) || [],
    );
    const [offer] = offers;
    if (offer && !draft.consents.includes('share')) {
      const consequence = offers.map((each) => each.consequence).join(' ');
      return { changes: [], waitsFor: { consents: ['share'], label: offer.label, consequence } };
    }
    const staysOff = (reading: PricedReading): boolean =>
      off.includes(reading) || (!byDefault && !on.includes(reading) && !isOnIn(reading, subject));
    const left = known.filter((reading) => staysOff(reading) && isOnIn(plan.after(reading), subject));
    return { ...way, changes: [...way.changes, ...left.map((reading) => switched(wish, reading, false))] };
  }
  return { changes: ways[0]?.changes ?? [] };
}

export interface Resolved {
  /** Each cell has given way to changes that name their scope. */
  draft: Draft;
  notes: string[];
  refusals: Refusal[];
  /** The changes of the person's draft that one of these is there for. */
  wishesBehind(change: Change): Change[];
}

export function withWays(projects: Projects, draft: Draft, journal: JournalState): Resolved {
  const behind = new Map<Change, Change[]>();
  const [notes, refusals]: [string[], Refusal[]] = [[], []];
  for (const [first, ...rest] of groupedBy(draft.changes.filter(isCell), subjectOf).values()) {
    if (!first) continue;
    const cells: [Cell, ...Cell[]] = [first, ...rest];
    const wish = wishOf(cells, projects);
    const ways = waysFor(wish);
    if (typeof ways === 'string') {
      refusals.push({
        changes: cells,
        rule: null,
        offers: [],
        message: `Cannot switch on ${labelOf(first).subject}: ${ways}`,
      });
      continue;
    }
    const { changes, note, waitsFor } = bestOf(ways, wish, projects, draft, journal);
    if (waitsFor) {
      const message = `${projects.open.target.client.title} has no private file for a project, and can keep ${labelOf(first).subject} on in some only through the team's.`;
      refusals.push({ changes: cells, rule: null, offers: [waitsFor], message });
    }
    if (note) notes.push(note);
    for (const change of changes) {
      const own = cells.filter(({ project }) => project === change.project);
      behind.set(change, own.length > 0 ? own : cells);
    }
  }
  // An exception can only be written once the default that it overrides stands.
  const rank = ({ project }: Change): number => (project === NEW_PROJECTS ? 0 : 1);
  const placed = [...behind.keys()].sort((one, other) => rank(one) - rank(other));
  const changes = [...placed, ...draft.changes.filter((change) => !isCell(change))];
  return { draft: { ...draft, changes }, notes, refusals, wishesBehind: (change) => behind.get(change) ?? [change] };
}
