import type { AnySwitch } from '../../../shared/changes/change.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { itemId } from '../../../shared/inventory/items.ts';
import { everyOff } from '../../../shared/profile-switches.ts';
import { pathsOf } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';

/** The spelling that tells it from all else. */
function spelt(off: AnySwitch): string {
  if (off.kind === 'item') return itemId({ kind: off.item, name: off.name });
  if (off.kind === 'server') return `server:${off.name}`;
  return off.server === null ? `builtin:${off.name}` : `${off.server}/${off.name}`;
}

/** What a word of `--off` names: a server, SERVER/TOOL, a built-in, an item, or a file by its path. */
export function offNamed(inventory: Inventory, word: string, platform: NodeJS.Platform): AnySwitch {
  const all = everyOff(inventory);
  const plain = (off: AnySwitch): string => (off.kind === 'tool' && off.server !== null ? spelt(off) : off.name);
  const file = pathsOf(platform).resolve(inventory.project, word);
  const [found, ...others] = all.filter((off) => spelt(off) === word || [word, file].includes(plain(off)));
  if (!found) {
    const unlisted = inventory.servers.find(
      ({ name, measuredAt }) => measuredAt === null && word.startsWith(`${name}/`),
    );
    if (unlisted) throw new TareError('usage', `The tools of ${unlisted.name} are not known yet. Add --connect.`);
    throw unknownName('server, tool or item with a switch', word, all.map(plain));
  }
  if (others.length > 0)
    throw new TareError(
      'usage',
      `"${word}" names several things here. Give ${[found, ...others].map(spelt).join(' or ')}.`,
    );
  return found;
}
