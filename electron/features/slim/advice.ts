import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { capField } from '../../../shared/inventory/result-cap.ts';
import { NO_SLIM, type SlimMode, type SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import { changeFor, type SlimAdvice, type SlimCandidate, type SlimOffer } from '../../../shared/slim.ts';
import { memoized } from '../../base/collections.ts';
import { obstacleTo } from '../../clients/kit/slim/rewrite.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { pricedWith, WORTH, worthiestOf } from './modes.ts';

const measuredIn = ({ inventory, listings }: PricedReading, only?: readonly string[]): Server[] =>
  inventory.servers.filter(({ name, starts }) => starts && listings.has(name) && (only?.includes(name) ?? true));

/** Each server's share under a mode. One pricing serves them all. */
type Shares = (mode: SlimMode) => Promise<(server: string) => number>;

function sharesOf(engine: Engine, priced: PricedReading, servers: readonly Server[]): Shares {
  return memoized(async (mode: SlimMode) => {
    const moved = servers.filter(({ slim = NO_SLIM }) => slim.mode !== mode);
    const chosen = moved.map(({ name, slim = NO_SLIM }): [string, SlimSettings] => [name, { ...slim, mode }]);
    const { shares } = weighSaved(moved.length > 0 ? await pricedWith(engine, priced, chosen) : priced.inventory);
    return (server: string) => shares.get(server)?.upfront ?? 0;
  });
}

/** The modes that pay, for the servers that are on, measured and not slimmed yet. None of them hides a name. */
export async function slimOffers(
  engine: Engine,
  priced: PricedReading,
  servers: readonly Server[] = measuredIn(priced),
  under: Shares = sharesOf(engine, priced, servers),
): Promise<Omit<SlimAdvice, 'servers'>> {
  const shares = { off: await under('off'), trim: await under('trim'), brief: await under('brief') };
  const offers = servers
    .filter(({ name, slim = NO_SLIM }) => slim.mode === 'off' && !obstacleTo(priced, name))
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
  const before = weighSaved(priced.inventory).totals;
  const chosen = offers.map((offer): [string, SlimSettings] => [offer.server, changeFor(offer).settings]);
  const after = offers.length > 0 ? weighSaved(await pricedWith(engine, priced, chosen)).totals : before;
  // Shares can fall while the request does not, as where a catalog refills or a client stops deferring.
  const pays = before.upfront - after.upfront >= WORTH.trim.tokens;
  return pays ? { offers, before, after } : { offers: [], before, after: before };
}

/** The offers, with every mode's figure for each server. */
export async function adviseSlim(engine: Engine, priced: PricedReading, only?: readonly string[]): Promise<SlimAdvice> {
  const measured = measuredIn(priced, only);
  const under = sharesOf(engine, priced, measured);
  const [off, trim, brief] = [await under('off'), await under('trim'), await under('brief')];
  const [group, search] = [await under('group'), await under('search')];
  const servers = measured.map(({ name, slim = NO_SLIM }): SlimCandidate => {
    const upfront = { off: off(name), trim: trim(name), brief: brief(name), group: group(name), search: search(name) };
    return {
      server: name,
      mode: slim.mode,
      ...capField(slim.maxResult),
      upfront,
      obstacle: obstacleTo(priced, name),
    };
  });
  return { servers, ...(await slimOffers(engine, priced, measured, under)) };
}
