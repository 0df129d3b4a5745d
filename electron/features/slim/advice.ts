import { setImmediate } from 'node:timers/promises';
import { type Draft, emptyDraft } from '../../../shared/changes/draft.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { type SlimChange, settingsOf } from '../../../shared/changes/slim.ts';
import type { Inventory, Server } from '../../../shared/inventory/inventory.ts';
import { capField } from '../../../shared/inventory/result-cap.ts';
import { NO_SLIM, type SlimMode } from '../../../shared/inventory/slim-settings.ts';
import { changeFor, type SlimAdvice, type SlimCandidate, type SlimOffer } from '../../../shared/slim.ts';
import { memoized } from '../../base/collections.ts';
import { obstacleTo } from '../../clients/kit/slim/rewrite.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { twinOf, wokenServers } from '../../engine/write/causes.ts';
import { foresee } from '../../engine/write/figure.ts';
import { slimmedBy, WORTH, worthiestOf } from './modes.ts';

/** All the servers in one mode. */
interface InMode {
  /** With that of a plugin's copy which it wakes. */
  shareOf(server: string): number;
  /** It can be written, and wakes nothing whose cost is unknown. */
  isSound(server: string): boolean;
}

/** What advice is worked out from. */
interface Ground {
  /** With the draft. */
  base: Inventory;
  /** Those that are on and measured, in the files and with the draft. */
  servers: Server[];
  /** One reading serves every server. */
  under(mode: SlimMode): Promise<InMode>;
  slimmed(changes: readonly SlimChange[]): ReturnType<typeof slimmedBy>;
}

async function groundOf(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  only?: readonly string[],
): Promise<Ground> {
  const base = (await foresee(engine, priced, draft)).priced.inventory;
  const servers = base.servers.filter(
    ({ name, starts, measuredAt }) =>
      starts && measuredAt !== null && priced.listings.has(name) && (only?.includes(name) ?? true),
  );
  const slimmed: Ground['slimmed'] = async (changes) =>
    changes.length === 0 ? { inventory: base, blocked: [] } : slimmedBy(engine, priced, draft, changes);
  const under = memoized(async (mode: SlimMode): Promise<InMode> => {
    // The opening page asks for this unbidden, and a person's own requests must not wait for every mode.
    await setImmediate();
    const { inventory, blocked } = await slimmed(
      servers
        .filter(({ slim = NO_SLIM }) => slim.mode !== mode)
        .map(({ name, slim = NO_SLIM }) => ({ kind: 'slim', name, settings: settingsOf(mode, slim) })),
    );
    const { shares } = weighSaved(inventory);
    const woken = wokenServers(base, inventory);
    const wokenBy = (server: string): Server[] => woken.filter((copy) => twinOf(copy, base)?.name === server);
    return {
      shareOf: (server) =>
        [{ name: server }, ...wokenBy(server)].reduce((sum, { name }) => sum + (shares.get(name)?.upfront ?? 0), 0),
      isSound: (server) =>
        blocked.every(({ name }) => name !== server) && wokenBy(server).every(({ measuredAt }) => measuredAt !== null),
    };
  });
  return { base, servers, under, slimmed };
}

async function offersOn({ base, servers, under, slimmed }: Ground): Promise<Omit<SlimAdvice, 'servers'>> {
  const modes = { off: await under('off'), trim: await under('trim'), brief: await under('brief') };
  const offers = servers
    .filter(({ slim = NO_SLIM }) => slim.mode === 'off')
    .flatMap(({ name: server, slim = NO_SLIM }): SlimOffer[] => {
      const figures = (['trim', 'brief', 'off'] as const).map((mode) => {
        const share = modes[mode].shareOf(server);
        return { mode, total: share, share };
      });
      const mode = worthiestOf(figures);
      if ((mode !== 'trim' && mode !== 'brief') || !modes[mode].isSound(server)) return [];
      const saves = modes.off.shareOf(server) - modes[mode].shareOf(server);
      return [{ server, mode, saves, ...capField(slim.maxResult) }];
    })
    .sort((one, other) => other.saves - one.saves);
  const before = weighSaved(base).totals;
  const after = weighSaved((await slimmed(offers.map(changeFor))).inventory).totals;
  // Shares can fall while the request does not, as where a catalog refills or a client stops deferring.
  const pays = before.upfront - after.upfront >= WORTH.trim.tokens;
  return pays ? { offers, before, after } : { offers: [], before, after: before };
}

/** The modes that pay on top of a draft, for the servers that are not slimmed yet. None of them hides a name. */
export const slimOffers = async (
  engine: Engine,
  priced: PricedReading,
  draft: Draft = emptyDraft(priced.inventory),
): Promise<Omit<SlimAdvice, 'servers'>> => offersOn(await groundOf(engine, priced, draft));

/** The offers, with every mode's figure for each server. */
export async function adviseSlim(engine: Engine, priced: PricedReading, only?: readonly string[]): Promise<SlimAdvice> {
  const ground = await groundOf(engine, priced, emptyDraft(priced.inventory), only);
  const under = async (mode: SlimMode): Promise<InMode['shareOf']> => (await ground.under(mode)).shareOf;
  const [off, trim, brief] = [await under('off'), await under('trim'), await under('brief')];
  const [group, search] = [await under('group'), await under('search')];
  const servers = ground.servers.map(({ name, slim = NO_SLIM }): SlimCandidate => {
    const upfront = { off: off(name), trim: trim(name), brief: brief(name), group: group(name), search: search(name) };
    return {
      server: name,
      mode: slim.mode,
      ...capField(slim.maxResult),
      upfront,
      obstacle: obstacleTo(priced, name),
    };
  });
  return { servers, ...(await offersOn(ground)) };
}
