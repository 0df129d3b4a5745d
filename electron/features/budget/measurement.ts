import { budgetStatusOf, countsLoaded, limitOf } from '../../../shared/budget/budget.ts';
import type { BudgetCheck } from '../../../shared/budget/check.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, Problem, Scope, Server, ToolRef } from '../../../shared/inventory/inventory.ts';
import { itemWithId } from '../../../shared/inventory/items.ts';
import { groupedBy } from '../../base/collections.ts';
import type { Engine, PricedReading, Reading } from '../../engine/read/engine.ts';
import { snapshotsOf } from '../../engine/read/seen-items.ts';
import type { ItemSnapshot, ServerSnapshot } from '../../engine/stores/team-file.ts';
import type { ConfigFiles } from '../../files/config-files.ts';
import type { Basis, HeldBudget } from './budgets.ts';
import {
  DEFAULT_MAX_AGE_HOURS,
  isComplete,
  type Lapse,
  renewedCounts,
  type Standards,
  withCommittedCounts,
} from './status.ts';

/** The figures that a budget is held against. They may leave out scopes, so this holds nothing to plan on but `writable`. */
export interface Figures extends Basis {
  inventory: Inventory;
  /** By the rules that are read, also for a tool that is not listed. */
  isOff(tool: ToolRef): boolean;
  /** The tools of a server that those rules name, listed or not. */
  namedTools(server: string): string[];
  /** The same target with every scope, which is what a change is planned on. */
  writable: PricedReading;
  /** Servers that are on and have no figures, or none that are fresh and whole. */
  unmeasured: Server[];
  /** By server: why its committed counts do not apply. */
  lapses: ReadonlyMap<string, Lapse>;
  isComplete(server: string): boolean;
  /** The counts to commit in place of `earlier`. */
  counts(earlier: readonly ServerSnapshot[]): ServerSnapshot[];
  /** The same of the items that only a session shows. */
  seenCounts(): ItemSnapshot[];
}

export type Measurement = HeldBudget & Figures;

export interface MeasureOptions extends Standards {
  /** Planned files, in place of those on the disk. */
  files?: ConfigFiles;
  /** What a window has read of the same files already, with every scope. */
  open?: PricedReading;
  /** Lists the servers first. */
  connect?(reading: Reading): Promise<void>;
  /** It is about to be saved for the team, so this person's last session goes before what is committed. */
  renews?: boolean;
}

const seenIn = ({ inventory: { items, counter }, declared }: PricedReading): ItemSnapshot[] =>
  snapshotsOf({ items, declared }, counter.id);

async function readFor(
  engine: Engine,
  { target, scopes, seen }: Basis,
  options: MeasureOptions,
): Promise<PricedReading> {
  const { files, open, connect } = options;
  if (!scopes && open?.target === target) return open;
  const reading = await engine.read(target, { ...(files && { files }), scopes });
  await connect?.(reading);
  return engine.price(scopes ? { ...reading, seen } : reading);
}

export async function measure<Held extends Basis>(
  engine: Engine,
  held: Held,
  options: MeasureOptions = {},
): Promise<Held & Figures> {
  const { target, scopes, committed } = held;
  const { maxAgeHours = DEFAULT_MAX_AGE_HOURS, files, open } = options;
  const whole = async (): Promise<PricedReading> =>
    open?.target.client === target.client ? open : engine.price(await engine.read(target, files && { files }));
  const seen = options.renews ? [...seenIn(await whole()), ...(held.seen ?? [])] : held.seen;
  const own = await readFor(engine, { ...held, seen }, options);
  const { priced, ...doubts } = await withCommittedCounts(engine, own, committed, { ...options, maxAgeHours });
  return {
    ...held,
    ...doubts,
    inventory: priced.inventory,
    isOff: (tool) => priced.setup.verdict(tool).offBy !== null,
    namedTools: (server) => priced.setup.namedTools(server),
    writable: scopes ? await whole() : priced,
    isComplete: (server) => isComplete(priced, server),
    counts: (earlier) => renewedCounts(priced, earlier),
    seenCounts: () => seenIn(priced),
  };
}

/** The same budget once a draft is applied. The draft is planned on every scope, and measured in the budget's. */
export async function measureDraft(
  engine: Engine,
  before: Measurement,
  draft: Draft,
  options: Pick<MeasureOptions, 'maxAgeHours'> = {},
): Promise<Measurement> {
  // A check runs in hooks, and plans nothing.
  const { foresee } = await import('../../engine/write/figure.ts');
  const { priced } = await foresee(engine, before.writable, draft);
  return measure(engine, before, { ...options, files: priced.site.files, open: priced });
}

/** Where a change has to go for the budget to count it. Undefined where the default scope will do. */
export function scopeThatCounts({ inventory, writable }: Measurement): Scope | undefined {
  const scope = inventory.scopes[0]?.scope;
  return scope === writable.inventory.scopes[0]?.scope ? undefined : scope;
}

/** A person's own files hold whichever scopes the budget reads. */
export function problemsOf({ inventory: { problems }, writable }: Figures): Problem[] {
  const isNew = ({ file }: Problem): boolean => !problems.some((problem) => problem.file === file);
  return [...problems, ...writable.inventory.problems.filter((own) => own.kind === 'damaged' && isNew(own))];
}

const gravestOf = (measurement: Measurement): Problem[] =>
  problemsOf(measurement).filter(({ kind }) => kind === 'broken' || kind === 'damaged');

/** Whether the budget is for the whole request, and some of that has no figure. */
const lacksItems = ({ budget, inventory }: Measurement): boolean =>
  budget.total === 'request' && (inventory.unverified === true || weighSaved(inventory).totals.unknownItems > 0);

export const isInDoubt = (measurement: Measurement): boolean =>
  measurement.unmeasured.length > 0 || gravestOf(measurement).length > 0 || lacksItems(measurement);

/** A person's own list of known tools holds whichever scopes the budget reads. */
export function withArrivals({ inventory, writable }: Measurement): Server[] {
  const unsettled = [...inventory.servers, ...writable.inventory.servers].filter(
    ({ starts, arrived }) => starts && arrived.length > 0,
  );
  return [...new Map(unsettled.map((server) => [server.name, server])).values()];
}

export function leftOutOf({ inventory, writable, budget }: Measurement): BudgetCheck['leftOut'] {
  const { shares } = weighSaved(writable.inventory);
  return writable.inventory.servers
    .filter(({ name, starts }) => starts && !inventory.servers.some((server) => server.name === name))
    .map(({ name, measuredAt }) => ({
      name,
      tokens: measuredAt === null ? null : (shares.get(name)?.[countsLoaded(budget.total) ? 'loaded' : 'upfront'] ?? 0),
    }));
}

export function leftOutItemsOf({ inventory, writable, budget, scopes }: Measurement): BudgetCheck['leftOutItems'] {
  if (budget.total !== 'request' || !scopes) return [];
  const own = writable.inventory.items.filter(
    ({ id, upfront }) => upfront !== 0 && !itemWithId(inventory, id)?.enabled,
  );
  return [...groupedBy(own, ({ kind }) => kind)].map(([kind, items]) => ({
    kind,
    count: items.length,
    tokens: items.reduce((sum, { upfront }) => sum + (upfront ?? 0), 0),
  }));
}

export const unknownItemsOf = ({ inventory, budget }: Measurement): BudgetCheck['unknownItems'] =>
  inventory.items
    .filter(({ upfront }) => budget.total === 'request' && upfront === null)
    .map(({ kind, name }) => ({ kind, name }));

function verdictOf(measurement: Measurement, used: number, limit: number | null): BudgetCheck['verdict'] {
  const { verdict } = budgetStatusOf(limit, used, isInDoubt(measurement));
  if (verdict !== 'under') return verdict === 'over' ? verdict : 'unmeasured';
  return withArrivals(measurement).length > 0 ? 'new-tools' : 'under';
}

export function checkOf(measurement: Measurement): BudgetCheck {
  const { owner, forAll, budget, inventory, scopes = null, unmeasured } = measurement;
  const { client, session, model, counter, unverified } = inventory;
  const { totals } = weighSaved(inventory);
  const [used, limit] = [totals[budget.total], limitOf(budget, model.window)];
  return {
    owner,
    ...(forAll && { forAll }),
    budget,
    verdict: verdictOf(measurement, used, limit),
    limit,
    used,
    atLeast: totals.unknown > 0 || lacksItems(measurement) || (Boolean(unverified) && !budget.total.startsWith('mcp')),
    client: { id: client.id, title: client.title },
    session,
    model: model.id,
    counter: counter.id,
    window: model.window,
    scopes,
    unmeasured: unmeasured.map(({ name }) => name),
    leftOut: leftOutOf(measurement),
    leftOutItems: leftOutItemsOf(measurement),
    unknownItems: unknownItemsOf(measurement),
    problems: gravestOf(measurement).map(({ message }) => message),
  };
}
