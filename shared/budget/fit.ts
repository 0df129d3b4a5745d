import type { SlimChange } from '../changes/slim.ts';
import { formatList, plural } from '../inventory/format.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { ITEM_KINDS, type Item } from '../inventory/items.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import { plainSums, type SumsByServer, sumsAfter } from '../totals/sums.ts';
import { type Selection, weighSummed } from '../totals/totals.ts';
import { countsLoaded } from './budget.ts';
import { type FitRequest, type FitSwitch, isServer, NEED, rankedUnits, type Unit } from './fit-units.ts';
import { itemUseOf } from './item-use.ts';
import { refillOf } from './refill.ts';
import { callsOf, type Exposure, exposureOf, formatCoverage, type Usage, type UsageReport } from './usage.ts';

export interface Proposal<Own = FitSwitch | SlimChange> {
  change: Own;
  /** Given the proposals before it. Together they make the whole saving. */
  saves: number;
  /** Null where there is no history. */
  calls: number | null;
  reason: string;
}

export interface Fit {
  proposals: Proposal[];
  before: number;
  /** Where `met` is false, the nearest that it can get. */
  after: number;
  met: boolean;
}

/** What the search finds, by arithmetic. */
export interface FoundFit extends Fit {
  proposals: Proposal<FitSwitch>[];
  /** It takes only what a history shows to be unused. */
  losesNothing: boolean;
}

/** A fit as the engine has proved it. One that is not `met` has no proposals. */
export interface ProvenFit extends Fit {
  /** Sentences on side effects, and on what the figures leave out. */
  notes: string[];
  /** What the order rests on. */
  evidence: string;
  /** Histories that could not be read. */
  warnings: string[];
}

/** Each weighs the whole request again, so with thousands of tools only the last few are reconsidered. */
const SECOND_THOUGHTS = 100;

/** A server or a plugin that goes whole is one switch, not one for each of its parts. */
function switchedOf(units: readonly Unit[]): Unit[] {
  const stopped = new Set(units.filter(isServer).map(({ server }) => server));
  const items = new Set(units.flatMap(({ item }) => item?.id ?? []));
  return units.filter((unit) => (isServer(unit) || !stopped.has(unit.server)) && !items.has(unit.parent ?? ''));
}

class Fitter {
  /** As at the last weighing: what was left out, what was on, and its sums. */
  private gone: ReadonlySet<Unit> = new Set();
  private readonly selection: { tools: Set<string>; servers: Set<string> };
  private plain: SumsByServer;

  constructor(
    private readonly inventory: Inventory,
    private readonly start: Selection,
    private readonly request: FitRequest,
  ) {
    this.selection = { tools: new Set(start.tools), servers: new Set(start.servers) };
    this.plain = plainSums(inventory, start.tools);
  }

  /** One weighing is much like the last, so only the units that differ from it are summed again. */
  usedWithout(units: Iterable<Unit>, total = this.request.total): number {
    const { tools, servers } = this.selection;
    const gone = new Set(switchedOf([...units]));
    const moved: Tool[] = [];
    const move = ({ change, tools: own }: Unit, action: 'add' | 'delete'): void => {
      if (change.kind === 'server') servers[action](change.name);
      else {
        moved.push(...own);
        for (const { id } of own) tools[action](id);
      }
    };
    for (const unit of this.gone) if (!gone.has(unit)) move(unit, 'add');
    for (const unit of gone) if (!this.gone.has(unit)) move(unit, 'delete');
    this.gone = gone;
    this.plain = sumsAfter(this.plain, moved, ({ id }) => tools.has(id));
    const { inventory, selection, plain } = this;
    const items = new Map([...gone].flatMap(({ item }) => (item ? [[item.id, false] as const] : [])));
    if (items.size === 0) return weighSummed(inventory, selection, plain).totals[total];
    const started = new Set(servers);
    for (const { name, parent = '' } of inventory.servers) if (items.has(parent)) started.delete(name);
    const weighing = weighSummed(inventory, { tools, servers: started, items }, plain);
    return weighing.totals[total] + (total === 'request' ? refillOf(inventory, weighing.items) : 0);
  }

  /** Under a budget for loaded tools, rules that add tokens up front come in only where the unused are not enough. */
  ranked(): Unit[] {
    const { inventory, start, request } = this;
    const ranked = rankedUnits(inventory, start, request);
    if (!countsLoaded(request.total) || !inventory.denyList) return ranked;
    const unused = ranked.filter(({ need }) => need < NEED.unknown);
    return this.usedWithout(unused) <= request.limit ? ranked : rankedUnits(inventory, start, request, true);
  }

  /** The fewest from the front of `ranked` that reach `goal`, less those that turn out not to be needed. */
  chosen(ranked: Unit[], goal: number): Unit[] {
    // More switches do not always save more, so each rank is tried whole before the next is touched.
    const ends = Object.values(NEED).map((need) => ranked.findLastIndex((unit) => unit.need <= need) + 1);
    let low = 0;
    let high = ends.find((end) => this.usedWithout(ranked.slice(0, end)) <= goal) ?? ranked.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.usedWithout(ranked.slice(0, middle)) <= goal) high = middle;
      else low = middle + 1;
    }
    const units = new Set(ranked.slice(0, low));
    // While a tool that was called has to go, none that was never called stays in its place.
    const losesCalls = [...units].some(({ need }) => need >= NEED.calledElsewhere);
    const stopped = new Set<string | null>();
    let used = this.usedWithout(units);
    // In a full listing, hundreds of skills can save nothing between them.
    for (const kind of ITEM_KINDS) {
      const own = [...units].filter(({ item }) => item?.kind === kind);
      if (own.length > 0 && this.usedWithout([...units].filter(({ item }) => item?.kind !== kind)) <= used)
        for (const unit of own) units.delete(unit);
    }
    let tries = 0;
    for (const unit of [...units].reverse()) {
      const plainlyNeeded =
        !this.inventory.catalog && unit.server !== null && !isServer(unit) && unit.size > goal - used;
      if (stopped.has(unit.server) || plainlyNeeded || (!isServer(unit) && ++tries > SECOND_THOUGHTS)) continue;
      units.delete(unit);
      const without = this.usedWithout(units);
      if (without <= (losesCalls && unit.need < NEED.calledElsewhere ? used : goal)) used = without;
      else {
        units.add(unit);
        if (isServer(unit)) stopped.add(unit.server);
      }
    }
    return this.cheapest(
      ranked.filter((unit) => units.has(unit)),
      ranked,
      goal,
    );
  }

  /** A server that is left with no tool goes whole, where that makes the request smaller than a rule for each does. */
  tidied(units: Unit[], ranked: Unit[]): Unit[] {
    const taken = new Set(units);
    const withTools = new Set(
      ranked.filter((unit) => !taken.has(unit) && unit.tools.length > 0).map(({ server }) => server),
    );
    const touched = new Set(units.map(({ server }) => server));
    for (const unit of ranked.filter(isServer)) {
      if (taken.has(unit) || withTools.has(unit.server) || !touched.has(unit.server)) continue;
      if (this.usedWithout([...taken, unit], 'upfront') < this.usedWithout(taken, 'upfront')) taken.add(unit);
    }
    return ranked.filter((unit) => taken.has(unit));
  }

  /** What each saves once those before it are gone. A run that saves its plain sizes, or nothing, is weighed as one. */
  savingsOf(units: Unit[], from = 0, to = units.length, ends?: [number, number]): number[] {
    const usedAt = (index: number): number => this.usedWithout(units.slice(0, index));
    const [start, end] = ends ?? [usedAt(from), usedAt(to)];
    const sizes = units.slice(from, to).map(({ size }) => size);
    if (sizes.length === 1) return [start - end];
    if (start === end) return sizes.map(() => 0);
    if (start - end === sizes.reduce((sum, size) => sum + size, 0)) return sizes;
    const middle = (from + to) >> 1;
    const used = usedAt(middle);
    return [...this.savingsOf(units, from, middle, [start, used]), ...this.savingsOf(units, middle, to, [used, end])];
  }

  /** Ranking by rate can end on a large tool where a smaller one with fewer calls would have been enough. */
  private cheapest(units: Unit[], ranked: Unit[], goal: number): Unit[] {
    const last = units.at(-1);
    if (!last || last.calls === 0) return units;
    const rest = units.slice(0, -1);
    const [taken, missing] = [new Set(units), this.usedWithout(rest) - goal];
    const inParts = new Set(ranked.filter((unit) => !isServer(unit) && !taken.has(unit)).map(({ server }) => server));
    const instead = ranked
      .filter((unit) => !taken.has(unit) && !(isServer(unit) && inParts.has(unit.server)))
      .filter(({ need, calls, size }) => need <= last.need && calls < last.calls && size >= missing)
      .sort((a, b) => a.calls - b.calls)
      .slice(0, SECOND_THOUGHTS)
      .find((unit) => this.usedWithout([...rest, unit]) <= goal);
    return instead ? [...rest, instead] : units;
  }
}

export const NO_HISTORY = 'use unknown, as there is no history';

function whyUnknown({ borrowedFrom }: Usage, exposure: Exposure): string {
  if (!exposure.isNew) return `use unknown after only ${formatCoverage(exposure)}`;
  return borrowedFrom ? 'use unknown, as that history does not cover it' : 'use unknown, as it is new';
}

function reasonFor(tools: readonly Tool[], history: Usage | null | undefined): string {
  if (!history) return NO_HISTORY;
  const calls = callsOf(history, tools);
  if (calls > 0) return `${plural(calls, 'call')} in ${plural(history.coveredDays, 'day')}`;
  const exposure = exposureOf(history, tools);
  return exposure.telling ? `never called in ${plural(exposure.coveredDays, 'day')}` : whyUnknown(history, exposure);
}

function itemEvidence(
  inventory: Inventory,
  item: Item,
  history: Usage | null | undefined,
): Pick<Proposal, 'calls' | 'reason'> {
  const { calls, exposure, unrecorded, isUnused } = itemUseOf(inventory, history, item);
  const reasonOf = (): string => {
    if (history && calls) return `${plural(calls, 'use')} in ${plural(history.coveredDays, 'day')}`;
    if (unrecorded.length > 0) return `use unknown: it has ${formatList(unrecorded)}`;
    if (!history || !exposure) return history ? 'use unknown, as the history does not show it' : NO_HISTORY;
    return isUnused ? `never used in ${plural(exposure.coveredDays, 'day')}` : whyUnknown(history, exposure);
  };
  return { calls, reason: reasonOf() };
}

/** Searches, by arithmetic, for the switches that get a selection under a limit and lose least, or that get nearest. */
export function proposeFit(inventory: Inventory, start: Selection, request: FitRequest): FoundFit {
  const fitter = new Fitter(inventory, start, request);
  const before = fitter.usedWithout([]);
  const ranked = before <= request.limit ? [] : fitter.ranked();
  const goal = Math.max(request.limit, Math.min(before, fitter.usedWithout(ranked)));
  const units = goal >= before ? [] : switchedOf(fitter.tidied(fitter.chosen(ranked, goal), ranked));
  const savings = fitter.savingsOf(units);
  const after = fitter.usedWithout(units);
  const history = request.usage?.here;
  const proposals = units.map((unit, index): Proposal<FitSwitch> => {
    const [{ change, item }, saves] = [unit, savings[index] ?? 0];
    if (item) return { change, saves, ...itemEvidence(inventory, item, history) };
    const tools = isServer(unit) ? toolsOf(inventory, unit.server).filter(({ id }) => start.tools.has(id)) : unit.tools;
    const calls = history ? callsOf(history, tools) : null;
    return { change, saves, calls, reason: reasonFor(tools, history) };
  });
  const losesNothing = units.every(({ need }) => need < NEED.unknown);
  return { proposals, before, after, met: after <= request.limit, losesNothing };
}

const TOGETHER = '; it saves only together with the others';

/** Shares the true saving out among the proposals, in proportion to what the search took each to save. */
export function apportioned(proposals: readonly Proposal[], saving: number): Proposal[] {
  const weights = proposals.map(({ saves }) => Math.max(saves, 0));
  const whole = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  let passed = 0;
  return proposals.map((proposal, index) => {
    const from = Math.round((saving * passed) / whole);
    passed += weights[index] ?? 0;
    const saves = Math.round((saving * passed) / whole) - from;
    return { ...proposal, saves, reason: proposal.reason.replace(TOGETHER, '') + (saves > 0 ? '' : TOGETHER) };
  });
}

/** What a fit's order rests on, in a sentence or two. */
export function describeEvidence(usage: UsageReport): string {
  const others = usage.everywhere?.borrowedFrom;
  const borrowed = others ? `This client has no history, so that of ${formatList(others)} stands in. ` : '';
  return borrowed + describeOrder(usage);
}

function describeOrder({ here, everywhere }: UsageReport): string {
  if (here && exposureOf(here, []).telling) return `Least missed first, going by ${formatCoverage(here)}.`;
  if (here)
    return `The history covers only ${formatCoverage(here)}, too little to tell what is unused. The heaviest go first, and those that were called last.`;
  const others = everywhere ? ', and those that other projects call last' : '';
  return `There is no history here, so use is unknown. The heaviest go first${others}.`;
}
