import { copyOf } from '../../../shared/changes/entry.ts';
import type { Inventory, Scope, Server } from '../../../shared/inventory/inventory.ts';
import { attempt } from '../../state/engine.ts';
import { openReview } from '../../state/reviewing.ts';
import { draftEntry, receiveView, showPage } from '../../state/store.ts';

/** Opens the other client, and reviews the copy there. */
export const copyServer = (inventory: Inventory, server: Server, client: string, scope: Scope): Promise<void> =>
  attempt(async () => {
    const view = await window.tare.choose({ client });
    receiveView(view);
    if (view.inventory?.client.id !== client) return;
    draftEntry(copyOf(inventory, server, scope));
    showPage('servers');
    openReview();
  });
