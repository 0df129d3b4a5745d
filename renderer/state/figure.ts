// The draft's figure is the engine's. In the moment after a click, the switches that moved since are added to it.
import { once } from '../../shared/base/once.ts';
import type { Change } from '../../shared/changes/change.ts';
import { isAnySwitch } from '../../shared/changes/change.ts';
import type { Figure } from '../../shared/changes/figure.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import { type RequestPart, requestParts } from '../../shared/totals/parts.ts';
import type { Share, Totals, Weighing } from '../../shared/totals/totals.ts';
import { entriesIn } from './changes.ts';
import { draftedWith, useDrafted } from './drafted-context.tsx';
import type { DraftedInventory } from './drafted-inventory.ts';
import { type State, useStore } from './store.ts';

export type ShownFigure = Omit<Figure, 'drawn'> & Pick<Weighing, 'shares' | 'defers'> & { parts: RequestPart[] };

const NO_SHARE: Share = { upfront: 0, loaded: 0 };

const beyondSwitches = once((changes: Change[]) =>
  changes.filter((change) => !isAnySwitch(change) || change.project !== undefined),
);

function differInSwitchesOnly(one: Change[], other: Change[]): boolean {
  const [own, others] = [beyondSwitches(one), beyondSwitches(other)];
  return own.length === others.length && own.every((change, at) => change === others[at]);
}

function moved<Sums extends Share | Totals>(start: Sums, from: Sums, to: Sums): Sums {
  const keys = Object.keys(start) as (keyof Sums)[];
  const sums = keys.map((key) => [key, Number(start[key]) + Number(to[key]) - Number(from[key])]);
  return { ...start, ...Object.fromEntries(sums) };
}

function movedParts(start: RequestPart[], from: RequestPart[], to: RequestPart[]): RequestPart[] {
  const kinds = new Map([...start, ...to].map((part) => [part.kind, part]));
  return [...kinds.values()].map((part) => {
    const tokensIn = (parts: RequestPart[]): number => parts.find(({ kind }) => kind === part.kind)?.tokens ?? 0;
    return { ...part, tokens: tokensIn(start) + tokensIn(to) - tokensIn(from) };
  });
}

/** The last review. One of other files than those in view is about to be replaced. */
export function figuredFor({ totals }: Weighing, figured: State['figured']): State['figured'] {
  const before = figured?.review.before;
  return before?.request === totals.request && before.upfront === totals.upfront ? figured : null;
}

/** The engine's figure, moved by as much as the window's own sums have since. */
function carried(
  inventory: Inventory,
  { after, drawn }: Figure,
  from: Weighing,
  to: Weighing,
): Pick<ShownFigure, 'after' | 'shares' | 'defers' | 'parts'> {
  const own = new Map(drawn.shares);
  const shareOf = (server: string | null): Share =>
    moved(own.get(server) ?? NO_SHARE, from.shares.get(server) ?? NO_SHARE, to.shares.get(server) ?? NO_SHARE);
  return {
    after: moved(after, from.totals, to.totals),
    shares: new Map([...new Set([...own.keys(), ...to.shares.keys()])].map((server) => [server, shareOf(server)])),
    defers: from.defers === to.defers ? drawn.defers : to.defers,
    parts: movedParts(drawn.parts, requestParts(inventory, from), requestParts(inventory, to)),
  };
}

function figureOf(
  { inventory, saved, drafted }: DraftedInventory,
  { draft, figured, sideEffects }: Parts,
): ShownFigure {
  const before = saved.totals;
  const last = figuredFor(saved, figured);
  const request = last
    ? carried(inventory, last.review, draftedWith(inventory, last.changes, sideEffects).drafted, drafted)
    : {
        after: drafted.totals,
        shares: drafted.shares,
        defers: drafted.defers,
        parts: requestParts(inventory, drafted),
      };
  const { saving = 0, caveat = null, causes = [] } = last?.review ?? {};
  if (last?.changes === draft.changes) return { before, ...request, saving, caveat, causes };

  // Only the engine can say that there is no difference, or weigh more than a switch.
  const tells = saving !== null && differInSwitchesOnly(last?.changes ?? [], draft.changes);
  const guess = before.request - request.after.request;
  return { before, ...request, saving: tells && guess !== 0 ? guess : null, caveat, causes };
}

type Parts = Pick<State, 'draft' | 'figured' | 'sideEffects'>;

/** For a moment after a click, a whole server's figure may have been taken from a slimmed one. */
const notBelowNothing = ({ upfront, loaded }: Share): Share => ({
  upfront: Math.max(0, upfront),
  loaded: Math.max(0, loaded),
});

function reviewedShares(draftedInventory: DraftedInventory, parts: Parts): Weighing['shares'] {
  const edited = new Set<string | null>(entriesIn(parts.draft.changes).map(({ name }) => name));
  const reviewed = [...figureOf(draftedInventory, parts).shares]
    .filter(([server]) => !edited.has(server))
    .map(([server, share]) => [server, notBelowNothing(share)] as const);
  return new Map([...draftedInventory.drafted.shares, ...reviewed]);
}

/** Kept, since every server's line asks at every change of the store. */
const sharesOf = once((state: State) =>
  once((draftedInventory: DraftedInventory) => reviewedShares(draftedInventory, state)),
);

/** Each server's figure as the bars have it, with Slim and settings. A changed entry shows its new cost by itself. */
export const sharesIn = (draftedInventory: DraftedInventory, state: State): Weighing['shares'] =>
  beyondSwitches(state.draft.changes).length === 0
    ? draftedInventory.drafted.shares
    : sharesOf(state)(draftedInventory);

export function useFigure(): ShownFigure {
  const draft = useStore((state) => state.draft);
  const figured = useStore((state) => state.figured);
  const sideEffects = useStore((state) => state.sideEffects);
  return figureOf(useDrafted(), { draft, figured, sideEffects });
}
