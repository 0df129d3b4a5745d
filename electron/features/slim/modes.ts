import type { Draft } from '../../../shared/changes/draft.ts';
import type { SlimChange } from '../../../shared/changes/slim.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { isSlimmed, type SlimMode } from '../../../shared/inventory/slim-settings.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import { gatewaySettings } from '../../engine/changes/slim.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { draftWith, foresee } from '../../engine/write/figure.ts';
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

/** No file can be planned for these, as for a plugin's server, so they are priced as if their entries said so. */
function supposing(engine: Engine, priced: PricedReading, changes: readonly SlimChange[]): Promise<PricedReading> {
  const { target, site, setup, readAt } = priced;
  const servers = setup.servers.map((entry): ServerEntry => {
    const own = changes.find(({ name }) => name === entry.name);
    if (!own) return entry;
    const settings = gatewaySettings(priced, entry.name, own.settings);
    const gateway = { program: BARE_COMMAND, client: target.client.id, server: entry.name, settings, behind: [] };
    return { ...entry, gateway: isSlimmed(settings) ? gateway : undefined };
  });
  return engine.price({ target, site, readAt, setup: { ...setup, servers } });
}

/** A fresh reading with these changes on top of the draft. */
export async function slimmedBy(
  engine: Engine,
  priced: PricedReading,
  draft: Draft,
  changes: readonly SlimChange[],
): Promise<{ inventory: Inventory; blocked: SlimChange[] }> {
  const foreseen = await foresee(engine, priced, draftWith(draft, changes));
  const blocked = changes.filter((change) => foreseen.blocked.includes(change));
  const { inventory } = blocked.length === 0 ? foreseen.priced : await supposing(engine, foreseen.priced, blocked);
  return { inventory, blocked };
}
