import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Comparison } from '../../../shared/comparison.ts';
import { formatCount, formatServerState, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { ServerMark } from '../../common/server-status.tsx';
import { colourOf } from '../../parts/colours.ts';
import { Button } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { Scrolling } from '../../parts/scrolling.tsx';
import { useNow } from '../../parts/use-now.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { ShareBar, scaleOf } from './share-bar.tsx';
import { isOpen, keyOf } from './totals-card.tsx';

interface TableProps {
  comparisons: Comparison[];
  scale: number;
  onCopy?(name: string): void;
}

function Cells({ server, comparisons, scale }: TableProps & { server: Server }): ReactNode {
  const inventory = useInventory();
  const now = useNow();
  const cells = comparisons.flatMap((comparison) =>
    comparison.servers.filter(({ name }) => name === server.name).map((share) => ({ key: keyOf(comparison), share })),
  );
  if (cells.length === 0) {
    return (
      <td className="muted" colSpan={comparisons.length}>
        {plainLine(formatServerState(server, now))} · {server.starts ? formatTokens(null) : 'not compared'}
      </td>
    );
  }
  return cells.map(({ key, share }) => (
    <td key={key} title={`${formatCount(share.upfront)} up front, ${formatCount(share.loaded)} loaded`}>
      <b>{formatFigure(share.upfront)}</b>
      <span className="spoken"> up front, </span>
      <ShareBar share={share} scale={scale} colour={colourOf(inventory, server.name)} />
      <small className="muted">{formatFigure(share.loaded)}</small>
      <span className="spoken"> loaded</span>
    </td>
  ));
}

function Table({ comparisons, scale, onCopy }: TableProps): ReactNode {
  const { servers, client } = useInventory();
  return (
    <Scrolling className="client-scroll">
      <table className="client-table client-servers">
        <thead>
          <tr>
            <th scope="col">Server</th>
            {comparisons.map((comparison) => (
              <th key={keyOf(comparison)} scope="col" className={isOpen(comparison, client) ? 'accent' : undefined}>
                {comparison.title}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {servers.map((server) => (
            <tr key={server.name}>
              <th scope="row">
                <span className="client-name row">
                  <ServerMark server={server} />
                  <b className="clip" title={plainLine(server.name)}>
                    {plainLine(server.name)}
                  </b>
                </span>
              </th>
              <Cells server={server} comparisons={comparisons} scale={scale} />
              <td>
                {onCopy && server.isEditable && (
                  <Button
                    look="small"
                    aria-label={`Copy ${plainLine(server.name)} to another client`}
                    title="Copy to another client"
                    onClick={() => onCopy(server.name)}
                  >
                    <Copy />
                    <span className="when-wide">Copy…</span>
                  </Button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

/** Two tables on one scale, since all the clients do not fit side by side. */
export function ServersCard({ comparisons, onCopy }: Omit<TableProps, 'scale'>): ReactNode {
  const { servers } = useInventory();
  if (servers.length === 0) return null;
  const scale = scaleOf(comparisons.flatMap((comparison) => comparison.servers));
  return (
    <section className="card" aria-label="By server">
      <div className="titled client-card-head">
        <h2>By server</h2>
        <p>Up front above the bar, loaded below it. The totals also hold what a client adds for having any server.</p>
      </div>
      <Table comparisons={comparisons.filter(({ unverified }) => !unverified)} scale={scale} onCopy={onCopy} />
      <div className="titled client-card-head">
        <h2>By server, not verified</h2>
        <p>Tare cannot run these clients, so the figures rest on their documentation.</p>
      </div>
      <Table comparisons={comparisons.filter(({ unverified }) => unverified)} scale={scale} />
    </section>
  );
}
