import { formatTokens } from '../../../shared/inventory/format.ts';
import type { Inventory, Loading } from '../../../shared/inventory/inventory.ts';
import type { Claim } from './saving.tsx';

/** Up front counts as little below this share of what the same switches save once loaded. */
const LITTLE = 1 / 3;

const WHY_LITTLE: Record<Loading, string> = {
  eager: 'the definitions are deferred',
  names: 'only names are sent',
  catalog: 'only a catalog is sent',
  search: 'the model has to search for tools',
};

/** The second figure, where the client defers tools, and why the first is small if it is. */
function loadedCaveat(inventory: Inventory, { before, after }: Claim): string | null {
  const upfront = before.upfront - after.upfront;
  const loaded = before.loaded - after.loaded;
  if (loaded === upfront || loaded === 0) return null;
  const figure = `${formatTokens(Math.abs(loaded))} ${loaded > 0 ? 'less' : 'more'} once loaded.`;
  if (loaded < 0 || upfront < 0 || upfront > loaded * LITTLE) return figure;
  return `Little up front, as ${WHY_LITTLE[inventory.loading]}. ${figure}`;
}

export const caveatsOf = (inventory: Inventory, claim: Claim): string =>
  [claim.saving !== null && loadedCaveat(inventory, claim), claim.caveat].filter(Boolean).join(' ');
