// How a client can have something off by default and on in some projects. Each way is planned and gated, and the first
// that passes is taken.
import { type Cell, isCell, ownScopeIn, positionIn, subjectOf } from '../../../shared/changes/cells.ts';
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
import { type GatedPlan, gatedPlan } from '../gate/gate.ts';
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
  /** Where it fails, that says nothing of why the wish cannot be met. */
  isLastResort?: boolean;
}

/** A way, or what keeps all of them from being taken. */
interface Choice extends Way {
  refusals?: Omit<Refusal, 'changes'>[];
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
  scope: (!target.isNew && ownScopeIn(setup)?.scope) || 'user',
});

const isShared = ({ setup }: Reading): boolean => ownScopeIn(setup)?.reachesTeam === true;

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
  // Where only the entry is in the way, as with a secret in it, that is said, and no other team's file is touched.
  if (others.some(isShared) && movingEntry(wish).length > 0) return [];
  const { subject: name } = labelOf(subject);
  return [
    {
      changes: [
        ...others.map((reading) => switched(wish, reading, false)),
        ...on.map((reading) => switched(wish, reading, true)),
      ],
      note: `${fresh.target.client.title} lets no project override a rule for all against ${name}, so it goes off in your ${plural(others.length, 'other known project')} one by one. New projects will have it on.`,
      isLastResort: true,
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
  const known = projects.all.filter((reading) => reading !== fresh && ownScopeIn(reading.setup));
  const where = (enabled: boolean): PricedReading[] =>
    [...new Set(cells.filter((cell) => cell.enabled === enabled).map(projects.of))].filter((one) =>
      known.includes(one),
    );
  return {
    subject: cells[0],
    byDefault: cells.findLast(({ project }) => project === NEW_PROJECTS)?.enabled,
    on: where(true),
    off: where(false),
    fresh,
    known,
  };
}

/** A project with no file of its own follows the default. Its switch would be written for all projects. */
function helplessAmong(cells: readonly Cell[], wish: Wish, projects: Projects): Refusal[] {
  const { subject, fresh, known, byDefault } = wish;
  const helpless = cells.filter((cell) => {
    const reading = projects.of(cell);
    return reading !== fresh && !known.includes(reading) && cell.enabled !== (byDefault ?? isOnIn(reading, subject));
  });
  const message = `${fresh.target.client.title} reads no file for ${namesOf(helpless.map(projects.of))} alone, so ${labelOf(subject).subject} follows your default there. Switch the default, or trust the folder in the client if it has not been.`;
  return helpless.length > 0 ? [{ changes: helpless, rule: null, offers: [], message }] : [];
}

const passes = ({ plan, refusals }: GatedPlan): boolean => plan.failures.length + refusals.length === 0;

/** A client that has no switch for one project may offer the one for all in its place. */
const spills = (whole: GatedPlan, begun: GatedPlan, { subject, fresh }: Wish): boolean =>
  isOnIn(begun.plan.after(fresh), subject) && !isOnIn(whole.plan.after(fresh), subject);

/** The way with what has to go off beside it. A team's file that names a server may have to define it too. */
function completed(way: Way, tried: GatedPlan, wish: Wish, trying: (way: Way) => GatedPlan): [Way, GatedPlan] {
  const { subject, known, on, off, byDefault } = wish;
  const staysOff = (reading: PricedReading): boolean =>
    off.includes(reading) || (!byDefault && !on.includes(reading) && !isOnIn(reading, subject));
  const left = known.filter((reading) => staysOff(reading) && isOnIn(tried.plan.after(reading), subject));
  const bare = { ...way, changes: [...way.changes, ...left.map((reading) => switched(wish, reading, false))] };
  if (left.length === 0) return [bare, tried];
  const alone = trying(bare);
  if (passes(alone) && !spills(alone, tried, wish)) return [bare, alone];
  const lacking = left.filter((reading) => isShared(reading) && entryIn(reading, subject)?.source.scope === 'user');
  const copying = { ...way, changes: [...lacking.map((reading) => carried(wish, reading, reading)), ...bare.changes] };
  const withCopies = lacking.length > 0 ? trying(copying) : undefined;
  if (withCopies?.plan.failures.length === 0 && !spills(withCopies, tried, wish)) return [copying, withCopies];
  if (!spills(alone, tried, wish)) return [bare, tried];
  const message = `${wish.fresh.target.client.title} cannot switch ${labelOf(subject).subject} off in ${namesOf(left)} alone: it would go off in your other projects too.`;
  const refusals = [{ changes: [], rule: null, offers: [], message }];
  return [bare, { ...tried, refusals }];
}

/** The first way that passes. With none, the one that came nearest, so that its refusals are heard. */
function bestOf(ways: readonly Way[], wish: Wish, projects: Projects, draft: Draft, journal: JournalState): Choice {
  // A way that only waits for this consent is offered, in place of a worse one that needs none.
  const trying = ({ changes }: Way): GatedPlan =>
    gatedPlan(projects, { ...draft, changes, consents: [...draft.consents, 'share'] }, journal);
  const failed: [Way, GatedPlan][] = [];
  for (const begun of ways) {
    const first = trying(begun);
    const [way, tried] = passes(first) ? completed(begun, first, wish, trying) : [begun, first];
    if (!passes(tried)) {
      if (!way.isLastResort) failed.push([way, tried]);
      continue;
    }
    const offers = [...tried.plan.candidates.values()].flatMap(
      ({ needs, offer }) => (needs?.includes('share') && offer) || [],
    );
    const [offer] = offers;
    if (!offer || draft.consents.includes('share')) return way;
    const consequence = offers.map((each) => each.consequence).join(' ');
    const message = `${wish.fresh.target.client.title} has no private file for a project, and can make an exception for ${labelOf(wish.subject).subject} only with its entry in the team's.`;
    const waitsFor: Offer = { consents: ['share'], label: offer.label, consequence };
    return { changes: [], refusals: [{ rule: null, offers: [waitsFor], message }] };
  }
  const firm = failed.findLast(
    ([, { plan, refusals }]) => plan.failures.length === 0 && refusals.every(({ offers }) => offers.length === 0),
  );
  return firm ? { changes: [], refusals: firm[1].refusals } : { changes: ways[0]?.changes ?? [] };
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
    const { changes, note, refusals: obstacles = [] } = bestOf(ways, wish, projects, draft, journal);
    refusals.push(...helplessAmong(cells, wish, projects), ...obstacles.map((one) => ({ ...one, changes: cells })));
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
