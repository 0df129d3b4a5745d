import '../../common/servers/server-card.css';
import { ClipboardPaste, Plus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { formatCount, plainLine, plainText, plural } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { ServerShortcuts } from '../../common/server-shortcuts.tsx';
import {
  ConnectButton,
  ServerMark,
  ServerStatus,
  ServerSwitch,
  ServerTag,
  ServerTrouble,
} from '../../common/server-status.tsx';
import { AddedCard, DraftedActions, DraftedFacts, EntryTag, SourceName } from '../../common/servers/drafted-entry.tsx';
import { SHOWN_TRANSPORTS } from '../../common/servers/entry-form.ts';
import { ServerUpdates } from '../../common/servers/server-updates.tsx';
import { SignInFact, TokenFileOffer } from '../../common/sign-in-status.tsx';
import { Button, Switch, Tag } from '../../parts/controls.tsx';
import { entriesIn, isArriving } from '../../state/changes.ts';
import { useFromDrafted, useInventory } from '../../state/drafted-context.tsx';
import { setConnectAtLaunch } from '../../state/engine.ts';
import { addServers } from '../../state/entries.ts';
import { openDialog, useStore } from '../../state/store.ts';
import { EntryActions } from './entry-actions.tsx';
import { NewToolsFact } from './new-tools.tsx';
import { OtherSignIns } from './other-sign-ins.tsx';
import { SlimFact, SlimTag } from './slim-fact.tsx';

const ServerCard = memo(function ServerCard({
  server,
  change,
}: {
  server: Server;
  change: EntryChange | undefined;
}): ReactNode {
  const tools = toolsOf(useInventory(), server.name);
  const on = useFromDrafted(({ stateOf }) => tools.filter((tool) => stateOf(tool).on).length);
  const removed = change?.action === 'remove';
  return (
    <li className={removed ? 'server-card server-removed' : 'server-card'} aria-label={plainLine(server.name)}>
      <div className="server-card-head row">
        <ServerMark server={server} />
        <div className="titled">
          <h2 className="row wrapping">
            <span className="clip">{plainLine(server.name)}</span>
            <Tag>{SHOWN_TRANSPORTS[server.transport]}</Tag>
            <SlimTag server={server} />
            <ServerTag server={server} />
            {change && !isArriving(change) && <EntryTag change={change} />}
          </h2>
          <p>
            <ServerStatus server={server} />
          </p>
        </div>
        {!removed && <ConnectButton server={server} />}
        {removed ? <DraftedActions change={change} /> : <ServerSwitch server={server} />}
      </div>
      <div className="server-card-body stack">
        <dl className="facts">
          <dt>{server.transport === 'stdio' ? 'Command' : 'URL'}</dt>
          <dd>
            <code>{plainText(server.command)}</code>
          </dd>
          <dt>From</dt>
          <dd>
            <SourceName source={server.source} />
          </dd>
          {server.shadows.length > 0 && <dt>Shadows</dt>}
          {server.shadows.map((source) => (
            <dd key={`${source.scope} ${source.file}`}>
              <SourceName source={source} />
            </dd>
          ))}
          <SignInFact server={server} />
          {server.offBy && (
            <>
              <dt>Off by</dt>
              <dd>
                <code>{plainLine(server.offBy.text)}</code> <span className="muted">in</span>{' '}
                <SourceName source={server.offBy} />
              </dd>
            </>
          )}
          {server.starts && !server.enabled && <dd>Its tools are denied, but the client still starts it.</dd>}
          {!removed && <NewToolsFact server={server} />}
          {!removed && <SlimFact server={server} />}
        </dl>
        <TokenFileOffer server={server} />
        <ServerTrouble server={server} showCommand={false} />
        {change?.action === 'change' && (
          <section className="after-apply" aria-label="After Apply">
            <h3>After Apply</h3>
            <DraftedActions change={change} />
            <DraftedFacts change={change} />
          </section>
        )}
        <div className="server-card-foot wrapping if-filled">
          {server.measuredAt !== null && !removed && (
            <ServerShortcuts server={server.name}>
              <small className="muted">
                {formatCount(on)} of {plural(tools.length, 'tool')} on
              </small>
            </ServerShortcuts>
          )}
          {!change && <EntryActions server={server} />}
        </div>
      </div>
    </li>
  );
});

export function ServersPage(): ReactNode {
  const { servers, client } = useInventory();
  const connectAtLaunch = useStore((state) => state.view?.connectAtLaunch ?? false);
  const entries = entriesIn(useStore((state) => state.draft.changes));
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
          {servers.map((server) => (
            <ServerCard key={server.name} server={server} change={changeTo(server)} />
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
