import { type Change, changeId, isSwitch } from '../../../shared/changes/change.ts';
import { formatTokens } from '../../../shared/inventory/format.ts';
import type { Inventory, Loading } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { Totals } from '../../../shared/totals/totals.ts';

/** Up front counts as little below this share of what the same switches save once loaded. */
const LITTLE = 1 / 3;

const WHY_LITTLE: Record<Loading, string> = {
  eager: 'the definitions are deferred',
  names: 'only names are sent',
  catalog: 'only a catalog is sent',
  search: 'the model has to search for tools',
};

export function countUnknown(inventory: Inventory, changes: readonly Change[]): number {
  const servers = new Set(inventory.servers.filter((server) => server.measuredAt === null).map(({ name }) => name));
  return changes
    .filter((change) => isSwitch(change) || change.kind === 'slim')
    .filter((change) =>
      change.kind === 'tool' ? toolWithId(inventory, changeId(change))?.tokens === null : servers.has(change.name),
    ).length;
}

/** The second figure, where the client defers tools, and why the first is small if it is. */
export function loadedCaveat(inventory: Inventory, before: Totals, after: Totals): string | null {
  const upfront = before.upfront - after.upfront;
  const loaded = before.loaded - after.loaded;
  if (loaded === upfront || loaded === 0) return null;
  const figure = `${formatTokens(Math.abs(loaded))} ${loaded > 0 ? 'less' : 'more'} once loaded.`;
  if (loaded < 0 || upfront > loaded * LITTLE) return figure;
  return `Little up front, as ${WHY_LITTLE[inventory.loading]}. ${figure}`;
}
