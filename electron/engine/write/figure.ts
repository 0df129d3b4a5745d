// One figure for a draft: a fresh reading of its planned files, priced by the code that prices any reading.
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Change, changeId, serverOf } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import type { AlternativeFigure, Figure } from '../../../shared/changes/figure.ts';
import { plural } from '../../../shared/inventory/format.ts';
import { descendantsOf, itemWithId } from '../../../shared/inventory/items.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { standingOf } from '../../../shared/totals/items.ts';
import { requestParts } from '../../../shared/totals/parts.ts';
import { NO_CHANGES } from '../../files/journal.ts';
import { gatedPlan } from '../gate/gate.ts';
import { projectsOf } from '../plan/projects.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { causesOf } from './causes.ts';
import { itemCauses } from './item-causes.ts';
import { type Side, sideOf } from './side.ts';
import { withWays } from './ways.ts';

/** The servers that the client starts, and whether each has figures. */
const measuredIn = ({ inventory }: Side): Map<string | null | undefined, boolean> =>
  new Map(inventory.servers.filter(({ starts }) => starts).map(({ name, measuredAt }) => [name, measuredAt !== null]));

/** Whether an item, or anything that it brings, is on with no figure. */
function hasUnknownPart({ inventory }: Side, id: string): boolean {
  const parts = [itemWithId(inventory, id), ...descendantsOf(inventory, { id })];
  return (
    parts.some((part) => part?.upfront === null) ||
    inventory.servers.some(({ parent, starts, measuredAt }) => parent === id && starts && measuredAt === null)
  );
}

function savingBetween(changes: readonly Change[], before: Side, after: Side): Pick<Figure, 'saving' | 'caveat'> {
  const saving = before.weighing.totals.request - after.weighing.totals.request;
  const [was, now] = [measuredIn(before), measuredIn(after)];
  const isUnknown = (change: Change): boolean => {
    const option = change.kind === 'loading' && before.inventory.loadingOptions.find(({ id }) => id === change.name);
    if (option && option.server === null) return before.weighing.totals.unknown > 0 && saving === 0;
    if (change.kind === 'autonomy' || change.kind === 'new-tools') return false;
    if (change.kind === 'item') return [before, after].some((side) => hasUnknownPart(side, changeId(change)));
    const server = option ? option.server : serverOf(change);
    if (was.get(server) === false || now.get(server) === false) return true;
    return change.kind === 'tool' && toolWithId(before.inventory, changeId(change))?.tokens === null;
  };
  const unknown = changes.filter(isUnknown).length;
  // A server that is counted on one side only would pass for a saving, or for a cost.
  const lopsided = [...now].some(([name, measured]) => was.get(name) === !measured);
  const named = new Set(changes.map(serverOf));
  const asked = new Set(changes.map(changeId));
  for (const { name, parent } of after.inventory.servers) if (parent && asked.has(parent)) named.add(name);
  const woken = [...now].some(([name, measured]) => !measured && !was.has(name) && !named.has(name));
  if (woken) return { saving: null, caveat: 'The cost is unknown until the server that is then loaded is connected.' };
  if (unknown === 0 && !lopsided) return { saving, caveat: null };
  const count = plural(Math.max(unknown, 1), 'change');
  if (!lopsided && changes.filter(isUnknown).every(({ kind }) => kind === 'item'))
    return saving === 0
      ? { saving: null, caveat: `The cost of ${count} is unknown.` }
      : {
          saving,
          caveat: "Leaves out what has no figure yet, such as a hook's output or a server that is not connected.",
        };
  return lopsided || unknown === changes.length || saving === 0
    ? { saving: null, caveat: `The cost of ${count} is unknown until its server is connected.` }
    : { saving, caveat: `Leaves out ${count} whose cost is unknown.` };
}

function movedItems(before: Side, after: Side): Figure['drawn']['items'] {
  return before.inventory.items.flatMap((item): Figure['drawn']['items'] => {
    const was = standingOf(before.inventory, before.weighing, item);
    const later = itemWithId(after.inventory, item.id);
    const now = later ? standingOf(after.inventory, after.weighing, later) : { ...was, upfront: 0, inTool: 0 };
    return isDeepStrictEqual(was, now) ? [] : [[item.id, now]];
  });
}

export function figureBetween(changes: readonly Change[], before: Side, after: Side): Figure {
  return {
    before: before.weighing.totals,
    after: after.weighing.totals,
    ...savingBetween(changes, before, after),
    causes: [
      ...causesOf(changes, before, after).map(({ sentence }) => sentence),
      ...itemCauses(changes, before, after),
    ],
    drawn: {
      shares: [...after.weighing.shares],
      defers: after.weighing.defers,
      parts: requestParts(after.inventory, after.weighing),
      items: movedItems(before, after),
    },
  };
}

/** The open project as it would read after Apply. */
export interface Foreseen {
  priced: PricedReading;
  /** The changes that cannot be made as the draft stands. */
  blocked: Change[];
}

/** Plans a draft as the review does, and prices the planned files. Nothing is written. */
export async function foresee(engine: Engine, priced: PricedReading, draft: Draft): Promise<Foreseen> {
  if (draft.changes.length === 0) return { priced, blocked: [] };
  // A damaged journal stops a write, and is no reason to hide a figure.
  const journal = engine.journal.readIfSound() ?? NO_CHANGES;
  const projects = await projectsOf(engine, priced, draft.changes);
  const resolved = withWays(projects, draft, journal);
  const { plan, refusals } = gatedPlan(projects, resolved.draft, journal);
  const blocked = [
    ...plan.failures.map(({ change }) => change),
    ...[...resolved.refusals, ...refusals].flatMap(({ changes }) => changes),
  ];
  return {
    priced: plan.files.length === 0 ? priced : await engine.price(plan.after(priced)),
    blocked: blocked.flatMap(resolved.wishesBehind),
  };
}

/** A change takes the place of the draft's own to the same thing. */
export function draftWith(draft: Draft, changes: readonly Change[]): Draft {
  const replaced = new Set(changes.map(changeId));
  return { ...draft, changes: [...draft.changes.filter((change) => !replaced.has(changeId(change))), ...changes] };
}

/** What each alternative would do on top of a draft, which may be empty. */
export async function figuresOf(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  alternatives: readonly (readonly Change[])[],
): Promise<AlternativeFigure[]> {
  const before = sideOf((await foresee(engine, priced, draft)).priced.inventory);
  const figures: AlternativeFigure[] = [];
  for (const changes of alternatives) {
    // The window's other requests must not wait for them all.
    await setImmediate();
    const after = await foresee(engine, priced, draftWith(draft, changes));
    const own = new Set(changes);
    const blocked = after.blocked.some((change) => own.has(change));
    figures.push({ ...figureBetween(changes, before, sideOf(after.priced.inventory)), blocked });
  }
  return figures;
}
