import './servers.css';
import type { ReactNode } from 'react';
import { formatCount, plainLine, plainText, plural } from '../../shared/format.ts';
import type { Inventory, Server, Source } from '../../shared/inventory.ts';
import { Switch, Tag } from '../parts/controls.tsx';
import { useShortPath } from '../parts/paths.ts';
import { ServerShortcuts } from '../parts/server-shortcuts.tsx';
import {
  ConnectButton,
  ServerMark,
  ServerStatus,
  ServerSwitch,
  ServerTag,
  ServerTrouble,
  toolsOf,
} from '../parts/server-status.tsx';
import { setConnectAtLaunch } from '../state/engine.ts';
import { useSheet } from '../state/sheet-context.tsx';
import { useStore } from '../state/store.ts';

const TRANSPORTS = { stdio: 'stdio', http: 'HTTP', sse: 'SSE' };

/** How many of the servers are on and have figures. */
export function measuredBadge({ servers }: Inventory): string | null {
  const measured = servers.filter((server) => server.enabled && server.measuredAt !== null);
  return servers.length === 0 ? null : `${measured.length} of ${servers.length}`;
}

function SourceName({ source }: { source: Source }): ReactNode {
  const shortPath = useShortPath();
  return (
    <>
      <code>{shortPath(source.file)}</code> <span className="muted">· {source.scope}</span>
    </>
  );
}

function ServerCard({ server }: { server: Server }): ReactNode {
  const sheet = useSheet();
  const tools = toolsOf(sheet.inventory, server.name);
  const on = tools.filter((tool) => sheet.stateOf(tool).on);
  return (
    <li className="server-card" aria-label={plainLine(server.name)}>
      <div className="server-card-head">
        <ServerMark server={server} />
        <div className="titled">
          <h2>
            <span className="clip">{plainLine(server.name)}</span>
            <Tag>{TRANSPORTS[server.transport]}</Tag>
            <ServerTag server={server} />
          </h2>
          <p>
            <ServerStatus server={server} />
          </p>
        </div>
        <ConnectButton server={server} />
        <ServerSwitch server={server} />
      </div>
      <div className="server-card-body">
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
        </dl>
        <ServerTrouble server={server} showCommand={false} />
        {server.measuredAt !== null && (
          <ServerShortcuts server={server.name}>
            <small className="muted">
              {formatCount(on.length)} of {plural(tools.length, 'tool')} on
            </small>
          </ServerShortcuts>
        )}
      </div>
    </li>
  );
}

export function ServersPage(): ReactNode {
  const { servers, client } = useSheet().inventory;
  const connectAtLaunch = useStore((state) => state.view?.connectAtLaunch ?? false);
  return (
    <>
      {servers.length === 0 ? (
        <p className="card nothing">
          {client.title} has no servers in this project. Add one to its config to see it here.
        </p>
      ) : (
        <ul className="card" aria-label="Servers">
          {servers.map((server) => (
            <ServerCard key={server.name} server={server} />
          ))}
        </ul>
      )}
      <section className="card setting">
        <div className="titled">
          <h2>Connect at launch</h2>
          <p>Start the servers and measure them whenever Tare opens. A project's own still wait for your trust.</p>
        </div>
        <Switch label="Connect at launch" on={connectAtLaunch} onSwitch={setConnectAtLaunch} />
      </section>
    </>
  );
}
