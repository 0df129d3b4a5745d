import { copyOf } from '../../../shared/changes/entry.ts';
import type { Inventory, Scope, Server } from '../../../shared/inventory/inventory.ts';
import { attempt } from '../../state/engine.ts';
import { openReview } from '../../state/reviewing.ts';
import { draftEntry, receiveView, showPage } from '../../state/store.ts';

/** A project's own server stays the project's: in the user's files it would start unasked. */
export const scopesFor = ({ source }: Server, offered: readonly Scope[]): Scope[] =>
  offered.filter((scope) => source.scope !== 'project' || scope === 'project');

/** The scope that it has now, and else one that is out of the team's sight. */
export const likelyScope = ({ source }: Server, scopes: readonly Scope[]): Scope | undefined =>
  scopes.find((scope) => scope === source.scope) ?? scopes.find((scope) => scope !== 'project') ?? scopes[0];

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
