import * as z from 'zod/mini';
import { groupedBy } from '../base/grouped.ts';
import { once } from '../base/once.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { toolId } from '../inventory/inventory.ts';
import { toolWithId } from '../inventory/tool-index.ts';
import { type ChangeKind, common, type Label } from './kind.ts';

export const autonomyShape = z.extend(common, {
  kind: z.literal('autonomy'),
  server: z.nullable(z.string()),
  autonomy: z.enum(['runs', 'asks']),
});

/** For a tool that is on, or that the same draft switches on. */
export type AutonomyChange = z.infer<typeof autonomyShape>;

const TITLES = { runs: 'Runs', asks: 'Asks' };

const byName = once(({ tools }: Inventory) => groupedBy(tools, ({ name }) => name));

/** With its server, where another has a tool of that name. */
const nameIn = (inventory: Inventory, { server, name }: AutonomyChange): string =>
  server !== null && (byName(inventory).get(name)?.length ?? 0) > 1 ? `${name} (${server})` : name;

export const autonomy: ChangeKind<AutonomyChange> = {
  id: (change) => `autonomy:${toolId(change)}`,
  label(change): Label {
    const words = `set % to ${TITLES[change.autonomy]}`;
    return { subject: change.name, wish: words, done: words };
  },
  setting: (change, inventory) => ({ prefix: '', subject: nameIn(inventory, change), value: TITLES[change.autonomy] }),
  subjects: ({ server, name }) => ({ server, tool: name }),
  isSatisfied(change, inventory, staysOn): boolean | undefined {
    const saved = toolWithId(inventory, toolId(change));
    // A tool that is switched on may come back as Asks, whatever its other rules say.
    return (
      saved && (!staysOn(saved) || (saved.enabled && (saved.autonomy === 'runs') === (change.autonomy === 'runs')))
    );
  },
  namesItsFile: false,
};
