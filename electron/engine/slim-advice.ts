import { selectionOf } from '../../shared/draft.ts';
import type { Inventory, Server } from '../../shared/inventory.ts';
import { capField } from '../../shared/result-cap.ts';
import type { SlimSettings } from '../../shared/slim.ts';
import {
  changeFor,
  NO_SLIM,
  type SlimAdvice,
  type SlimCandidate,
  type SlimMode,
  type SlimOffer,
} from '../../shared/slim.ts';
import { type Weighing, weigh } from '../../shared/totals.ts';
import { memoized } from '../collections.ts';
import { obstacleTo } from '../slim/rewrite.ts';
import type { Engine, Snapshot } from './engine.ts';
import { pricedWith, WORTH, worthiestOf } from './slim-modes.ts';

const weighed = (inventory: Inventory): Weighing => weigh(inventory, selectionOf(inventory));

const measuredIn = ({ inventory, listings }: Snapshot, only?: readonly string[]): Server[] =>
  inventory.servers.filter(({ name, starts }) => starts && listings.has(name) && (only?.includes(name) ?? true));

/** Each server's share under a mode. One pricing serves them all. */
type Shares = (mode: SlimMode) => Promise<(server: string) => number>;

function sharesOf(engine: Engine, snapshot: Snapshot, servers: readonly Server[]): Shares {
  return memoized(async (mode: SlimMode) => {
    const moved = servers.filter(({ slim = NO_SLIM }) => slim.mode !== mode);
    const chosen = moved.map(({ name, slim = NO_SLIM }): [string, SlimSettings] => [name, { ...slim, mode }]);
    const { shares } = weighed(moved.length > 0 ? await pricedWith(engine, snapshot, chosen) : snapshot.inventory);
    return (server: string) => shares.get(server)?.upfront ?? 0;
  });
}

/** The modes that pay, for the servers that are on, measured and not slimmed yet. None of them hides a name. */
export async function slimOffers(
  engine: Engine,
  snapshot: Snapshot,
  servers: readonly Server[] = measuredIn(snapshot),
  under: Shares = sharesOf(engine, snapshot, servers),
): Promise<Omit<SlimAdvice, 'servers'>> {
  const shares = { off: await under('off'), trim: await under('trim'), brief: await under('brief') };
  const offers = servers
    .filter(({ name, slim = NO_SLIM }) => slim.mode === 'off' && !obstacleTo(snapshot, name))
    .flatMap(({ name: server, slim = NO_SLIM }): SlimOffer[] => {
      const figures = (['trim', 'brief', 'off'] as const).map((mode) => {
        const share = shares[mode](server);
        return { mode, total: share, share };
      });
      const mode = worthiestOf(figures);
      return mode === 'trim' || mode === 'brief'
        ? [{ server, mode, saves: shares.off(server) - shares[mode](server), ...capField(slim.maxResult) }]
        : [];
    })
    .sort((one, other) => other.saves - one.saves);
  const before = weighed(snapshot.inventory).totals;
  const chosen = offers.map((offer): [string, SlimSettings] => [offer.server, changeFor(offer).settings]);
  const after = offers.length > 0 ? weighed(await pricedWith(engine, snapshot, chosen)).totals : before;
  // Shares can fall while the request does not, as where a catalog refills or a client stops deferring.
  const pays = before.upfront - after.upfront >= WORTH.trim.tokens;
  return pays ? { offers, before, after } : { offers: [], before, after: before };
}

/** The offers, with every mode's figure for each server. */
export async function adviseSlim(engine: Engine, snapshot: Snapshot, only?: readonly string[]): Promise<SlimAdvice> {
  const measured = measuredIn(snapshot, only);
  const under = sharesOf(engine, snapshot, measured);
  const [off, trim, brief] = [await under('off'), await under('trim'), await under('brief')];
  const [group, search] = [await under('group'), await under('search')];
  const servers = measured.map(({ name, slim = NO_SLIM }): SlimCandidate => {
    const upfront = { off: off(name), trim: trim(name), brief: brief(name), group: group(name), search: search(name) };
    return {
      server: name,
      mode: slim.mode,
      ...capField(slim.maxResult),
      upfront,
      obstacle: obstacleTo(snapshot, name),
    };
  });
  return { servers, ...(await slimOffers(engine, snapshot, measured, under)) };
}
