import type { ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import { ConnectButton, ServerMark, ServerStatus, ServerTrouble } from '../../common/server-status.tsx';
import { useFromDrafted } from '../../state/drafted-context.tsx';

/** Servers without figures have no row to appear in, and a failure must not hide in a closed one. */
export function Unmeasured(): ReactNode {
  const servers = useFromDrafted(({ inventory, unknown }) =>
    inventory.servers.filter((server) => unknown.includes(server) || server.error),
  );
  if (servers.length === 0) return null;
  return (
    <ul className="card unmeasured" aria-label="Servers to connect">
      {servers.map((server) => (
        <li key={server.name} aria-label={plainLine(server.name)}>
          <div className="group-head row if-filled">
            <ServerMark server={server} />
            <h2 className="clip">{plainLine(server.name)}</h2>
            <span className="clip muted">
              <ServerStatus server={server} />
            </span>
            <ConnectButton server={server} />
          </div>
          <ServerTrouble server={server} />
        </li>
      ))}
    </ul>
  );
}
