import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { isSlimmed, type SlimMode, type SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { gatewaySettings } from '../../engine/changes/slim.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { BARE_COMMAND } from '../../slim/entry/launcher.ts';

/** What a mode has to save in every request, over the one before it, to be worth it. No other mode is ever advised. */
export const WORTH = { trim: { tokens: 300, share: 0.1 }, brief: { tokens: 500, share: 0.2 } } as const;

/** Up front under one mode: the figure that the mode lowers, and the server's own share. */
interface ModeFigures {
  mode: SlimMode;
  total: number;
  share: number;
}

/** Takes the modes in the order of `SLIM_MODES`. `off` where none pays. */
export function worthiestOf(figures: readonly ModeFigures[]): SlimMode {
  const best = figures.reduce(
    (sofar, next) => {
      if ((next.mode !== 'trim' && next.mode !== 'brief') || !sofar) return sofar;
      const [saved, { tokens, share }] = [sofar.total - next.total, WORTH[next.mode]];
      return saved >= tokens && saved >= share * sofar.share ? next : sofar;
    },
    figures.find(({ mode }) => mode === 'off'),
  );
  return best?.mode ?? 'off';
}

/** Prices the client as if these entries had these settings. No file is planned, so it also works where none could be. */
export async function pricedWith(
  engine: Engine,
  priced: PricedReading,
  chosen: readonly [server: string, settings: SlimSettings][],
): Promise<Inventory> {
  const { target, site, setup } = priced;
  const byServer = new Map(chosen);
  const servers = setup.servers.map((entry): ServerEntry => {
    const own = byServer.get(entry.name);
    if (!own) return entry;
    const settings = gatewaySettings(priced, entry.name, own);
    const gateway = { program: BARE_COMMAND, client: target.client.id, server: entry.name, settings, behind: [] };
    return { ...entry, gateway: isSlimmed(settings) ? gateway : undefined };
  });
  return (await engine.price({ target, site, setup: { ...setup, servers } })).inventory;
}
