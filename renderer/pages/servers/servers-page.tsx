import { useState } from 'react';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ServerLine } from './server-line.tsx';
import '../../common/servers/server-card.css';
import { ClipboardPaste, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { plural } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { AddedCard } from '../../common/servers/drafted-entry.tsx';
import { ServerUpdates } from '../../common/servers/server-updates.tsx';
import { Button, Switch } from '../../parts/controls.tsx';
import { entriesIn, isArriving } from '../../state/changes.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { setConnectAtLaunch } from '../../state/engine.ts';
import { addServers } from '../../state/entries.ts';
import { openDialog, useStore } from '../../state/store.ts';
import { OtherSignIns } from './other-sign-ins.tsx';

/** The page keeps the order that it opened with, so that no line jumps under the pointer. */
function byCost(inventory: Inventory): Server[] {
  const { shares } = weighSaved(inventory);
  const costOf = ({ name }: Server): number => shares.get(name)?.upfront ?? 0;
  return inventory.servers.toSorted((one, other) => costOf(other) - costOf(one));
}

export function ServersPage(): ReactNode {
  const inventory = useInventory();
  const { servers, client } = inventory;
  const connectAtLaunch = useStore((state) => state.view?.connectAtLaunch ?? false);
  const entries = entriesIn(useStore((state) => state.draft.changes));
  const [order] = useState(() => byCost(inventory).map(({ name }) => name));
  const placeOf = ({ name }: Server): number => (order.includes(name) ? order.indexOf(name) : -1);
  const heaviestFirst = servers.toSorted((one, other) => placeOf(one) - placeOf(other));
  const added = entries.filter(isArriving);
  const changeTo = (server: Server): EntryChange | undefined => entries.find(({ name }) => name === server.name);
  return (
    <>
      <ServerUpdates />
      <div className="servers-bar row wrapping">
        <p className="muted">
          {plural(servers.length, 'server')} for {client.title} in this project
          {added.length > 0 && `, and ${added.length} in the draft`}
        </p>
        <Button onClick={() => openDialog({ kind: 'paste' })}>
          <ClipboardPaste />
          Paste from a README
        </Button>
        <Button onClick={() => addServers()}>
          <Plus />
          Add a server
        </Button>
      </div>
      {servers.length + added.length === 0 ? (
        <p className="card nothing">No servers yet. Add one, and see what it will cost before you save it.</p>
      ) : (
        <ul className="card divided" aria-label="Servers">
          {added.map((change) => (
            <AddedCard key={change.name} change={change} />
          ))}
          {heaviestFirst.map((server) => (
            <ServerLine key={server.name} server={server} change={changeTo(server)} />
          ))}
        </ul>
      )}
      <OtherSignIns />
      <section className="card setting row">
        <div className="titled">
          <h2>Connect at launch</h2>
          <p>Start the servers and measure them whenever Tare opens. A project's own still wait for your trust.</p>
        </div>
        <Switch label="Connect at launch" on={connectAtLaunch} onSwitch={setConnectAtLaunch} />
      </section>
    </>
  );
}
