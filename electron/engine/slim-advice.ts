import { capField } from '../../shared/result-cap.ts';
import { selectionOf } from '../../shared/draft.ts';
import type { Inventory } from '../../shared/inventory.ts';
import {
  changeFor,
  NO_SLIM,
  SLIM_MODES,
  type SlimAdvice,
  type SlimCandidate,
  type SlimMode,
  type SlimOffer,
} from '../../shared/slim.ts';
import { type Weighing, weigh } from '../../shared/totals.ts';
import { obstacleTo } from '../slim/rewrite.ts';
import type { Engine, Snapshot } from './engine.ts';
import { pricedWith, WORTH, worthiestOf } from './slim-modes.ts';

const weighed = (inventory: Inventory): Weighing => weigh(inventory, selectionOf(inventory));

function offerFor({ server, mode: current, maxResult, upfront, obstacle }: SlimCandidate): SlimOffer[] {
  const mode = worthiestOf(SLIM_MODES.map((mode) => ({ mode, total: upfront[mode], share: upfront[mode] })));
  return current !== 'off' || obstacle || mode === 'off' ? [] : [{ server, mode, saves: upfront.off - upfront[mode], ...capField(maxResult) }];
}

/** Each mode's figure for every server that is on and measured, and the modes that pay. One pricing a mode serves them all. */
export async function adviseSlim(engine: Engine, snapshot: Snapshot, only?: readonly string[]): Promise<SlimAdvice> {
  const measured = snapshot.inventory.servers.filter(
    ({ name, starts }) => starts && snapshot.listings.has(name) && (only?.includes(name) ?? true),
  );
  const under = async (mode: SlimMode): Promise<Weighing> =>
    weighed(
      await pricedWith(
        engine,
        snapshot,
        measured.map(({ name, slim = NO_SLIM }) => [name, { ...slim, mode }]),
      ),
    );
  const [off, trim, brief, group, search] = [
    await under('off'),
    await under('trim'),
    await under('brief'),
    await under('group'),
    await under('search'),
  ];
  const servers = measured.map(({ name, slim = NO_SLIM }): SlimCandidate => {
    const share = ({ shares }: Weighing): number => shares.get(name)?.upfront ?? 0;
    const upfront = {
      off: share(off),
      trim: share(trim),
      brief: share(brief),
      group: share(group),
      search: share(search),
    };
    return { server: name, mode: slim.mode, ...capField(slim.maxResult), upfront, obstacle: obstacleTo(snapshot, name) };
  });

  const offers = servers.flatMap(offerFor).sort((one, other) => other.saves - one.saves);
  const before = weighed(snapshot.inventory).totals;
  const slimmed = await pricedWith(
    engine,
    snapshot,
    offers.map((offer) => [offer.server, changeFor(offer).settings]),
  );
  const after = weighed(slimmed).totals;
  // Shares can fall while the request does not, as where a catalog refills or a client stops deferring.
  const pays = before.upfront - after.upfront >= WORTH.trim.tokens;
  return pays ? { servers, offers, before, after } : { servers, offers: [], before, after: before };
}
