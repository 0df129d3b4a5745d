// There is a loading option for each server, and a fresh reading for each would take seconds.
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { changeId } from '../../../shared/changes/change.ts';
import type { Draft, LoadingChoice } from '../../../shared/changes/draft.ts';
import type { LoadingChange } from '../../../shared/changes/loading.ts';
import { selectionOf, weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, LoadingOption } from '../../../shared/inventory/inventory.ts';
import { type Totals, weigh } from '../../../shared/totals/totals.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { draftWith, foresee } from './figure.ts';

/** Null for an option that cannot be moved. */
type Outcomes = [LoadingOption, Totals | null][];

/** The planned reading with these options moved, and those of them that cannot be. */
type Move = (options: readonly LoadingOption[]) => Promise<{ inventory: Inventory; stuck: LoadingOption[] }>;

const flip = ({ id, enabled }: LoadingOption): LoadingChange => ({ kind: 'loading', name: id, enabled: !enabled });

/** The totals of `base`, with all that belongs to these options' servers as `moved` has it. */
function totalsWith(base: Inventory, moved: Inventory, options: readonly LoadingOption[]): Totals {
  const servers = new Set(options.map(({ server }) => server));
  const mixed = <Part extends { server: string | null }>(old: Part[] = [], next: Part[] = []): Part[] => [
    ...old.filter(({ server }) => !servers.has(server)),
    ...next.filter(({ server }) => servers.has(server)),
  ];
  const inventory: Inventory = {
    ...base,
    tools: mixed(base.tools, moved.tools),
    wrappers: mixed(base.wrappers, moved.wrappers),
    pieces: mixed(base.pieces, moved.pieces),
    catalog: base.catalog && { ...base.catalog, namespaces: mixed(base.catalog.namespaces, moved.catalog?.namespaces) },
  };
  return weigh(inventory, selectionOf(base)).totals;
}

async function oneByOne(options: readonly LoadingOption[], move: Move): Promise<Outcomes> {
  const outcomes: Outcomes = [];
  for (const option of options) {
    const { inventory, stuck } = await move([option]);
    outcomes.push([option, stuck.length > 0 ? null : weighSaved(inventory).totals]);
  }
  return outcomes;
}

/** One reading serves several servers' options, provided that it shows each to change its own server alone. */
async function together(base: Inventory, options: readonly LoadingOption[], move: Move): Promise<Outcomes> {
  if (options.length < 2) return oneByOne(options, move);
  const { inventory, stuck } = await move(options);
  if (!isDeepStrictEqual(totalsWith(base, inventory, options), weighSaved(inventory).totals))
    return oneByOne(options, move);
  return options.map((option) => [option, stuck.includes(option) ? null : totalsWith(base, inventory, [option])]);
}

/** What moving each loading option would do on top of a draft. One that the draft has moved already adds nothing. */
export async function loadingChoices(engine: Engine, priced: PricedReading, draft: Draft): Promise<LoadingChoice[]> {
  const { priced: drafted, blocked } = await foresee(engine, priced, draft);
  const base = drafted.inventory;
  const before = weighSaved(base).totals;
  const move: Move = async (options) => {
    // The window's other requests must not wait for them all.
    await setImmediate();
    const after = await foresee(engine, priced, draftWith(draft, options.map(flip)));
    const ids = new Set(after.blocked.map(changeId));
    return { inventory: after.priced.inventory, stuck: options.filter((option) => ids.has(changeId(flip(option)))) };
  };

  const [asked, refused] = [new Set(draft.changes.map(changeId)), new Set(blocked.map(changeId))];
  const all = priced.inventory.loadingOptions;
  const taken = all.filter((option) => asked.has(changeId(flip(option))));
  const open = all.filter(
    (option) => !taken.includes(option) && base.loadingOptions.some(({ id }) => id === option.id),
  );
  const forAll = open.filter(({ server }) => server === null);
  const forOne = open.filter(({ server }) => server !== null);
  // In two halves, so that each reading leaves servers as they are, which shows whether those are affected.
  const half = (odd: number): LoadingOption[] => forOne.filter((_, at) => at % 2 === odd);
  const outcomes = new Map([
    ...taken.map((option): Outcomes[number] => [option, refused.has(changeId(flip(option))) ? null : before]),
    ...(await oneByOne(forAll, move)),
    ...(await together(base, half(0), move)),
    ...(await together(base, half(1), move)),
  ]);
  return all
    .filter((option) => outcomes.has(option))
    .map((option) => ({ option, before, after: outcomes.get(option) ?? null }));
}
