import { once } from '../../shared/base/once.ts';
import { weighSaved } from '../../shared/changes/selection.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';

export const subjectOf = ({ client, project }: Inventory): string =>
  JSON.stringify([client.id, client.version, project]);

/** What a comparison or a check rests on. A server's progress, and the like, leave it as it is. */
export const basisOf = once((inventory: Inventory): string =>
  JSON.stringify([
    subjectOf(inventory),
    inventory.counter.id,
    inventory.model.id,
    inventory.loading,
    inventory.loadingOptions,
    weighSaved(inventory).totals,
    inventory.servers.map(({ name, starts, measuredAt, slim }) => [name, starts, measuredAt, slim]),
    [...inventory.tools, ...inventory.items].filter(({ enabled }) => !enabled).map(({ id }) => id),
  ]),
);
