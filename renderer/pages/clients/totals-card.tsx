import '../../common/summary.css';
import { Hash, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Comparison } from '../../../shared/comparison.ts';
import { formatCount, formatList, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Share } from '../../../shared/totals/totals.ts';
import { Note } from '../../common/summary.tsx';
import { Tag } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { ShareBar, scaleOf } from './share-bar.tsx';

export const keyOf = ({ client, version }: Comparison): string => `${client} ${version}`;

/** A release has the title of its line, which tells a client's lines apart. */
export const isOpen = ({ client, title }: Comparison, open: Inventory['client']): boolean =>
  client === open.id && title === open.title;

const shareOf = ({ totals }: Comparison): Share => ({ upfront: totals.mcpUpfront, loaded: totals.mcpLoaded });

function Sentence({ comparisons }: { comparisons: Comparison[] }): ReactNode {
  const { servers, client } = useInventory();
  const counted = comparisons[0]?.servers.length ?? 0;
  const figures = comparisons.map(({ totals }) => totals.mcpUpfront);
  if (counted === 0) {
    return servers.some(({ starts }) => starts)
      ? 'Connect your servers to see what they take in each client.'
      : `${client.title} starts no server here, so there is nothing to compare.`;
  }
  return (
    <>
      The same {counted === 1 ? 'server takes' : `${plural(counted, 'server')} take`} from{' '}
      <strong>{formatTokens(Math.min(...figures))}</strong> to <strong>{formatTokens(Math.max(...figures))}</strong> in
      every request.
    </>
  );
}

function ClientRow({ comparison, scale }: { comparison: Comparison; scale: number }): ReactNode {
  const { client } = useInventory();
  const { title, version, loadingNote, servers, totals, unverified } = comparison;
  const share = servers.length > 0 ? shareOf(comparison) : null;
  return (
    <tr data-open={isOpen(comparison, client)}>
      <th scope="row">
        <span className="client-name row">
          <b>{title}</b> {unverified ? <Tag>not verified</Tag> : <small className="muted">{version}</small>}
          {isOpen(comparison, client) && <Tag tone="accent">open</Tag>}
        </span>
        <small className="muted">
          {plainLine(loadingNote)} Counter {comparison.counter}.
        </small>
      </th>
      <td>
        <ShareBar share={share} scale={scale} />
      </td>
      {share ? (
        <>
          <td title={`${formatCount(share.upfront)} tokens`}>
            <b>{formatFigure(share.upfront)}</b>
          </td>
          <td className="muted" title={`${formatCount(share.loaded)} tokens`}>
            {formatFigure(share.loaded)}
          </td>
        </>
      ) : (
        <td className="muted" colSpan={2}>
          {totals.unknown > 0 ? formatTokens(null) : 'no servers'}
        </td>
      )}
      <td className="muted" title={unverified ? 'Only tools are counted.' : `${formatCount(totals.request)} tokens`}>
        {unverified ? 'unknown' : formatFigure(totals.request)}
      </td>
    </tr>
  );
}

export function TotalsCard({ comparisons }: { comparisons: Comparison[] }): ReactNode {
  const { counter, client, servers } = useInventory();
  const drafting = useStore((state) => state.draft.changes.length > 0);
  const isChosen = useStore(({ view }) => view?.chosenCounter !== null);
  const scale = scaleOf(comparisons.map(shareOf));
  const unknown = servers.filter(({ starts, measuredAt }) => starts && measuredAt === null);
  const names = formatList(unknown.map(({ name }) => plainLine(name)));
  const notes = [
    `${client.title} is shown as it is set up here, and the others with their default settings and the same tools off. Request adds built-ins and the system prompt, and your skills and files in ${client.title} alone.`,
    unknown.length > 0 && `Not connected, and not counted: ${names}.`,
    drafting && 'The draft counts here once it is applied.',
  ];
  return (
    <section className="card" aria-label="Every client">
      <div className="summary-top stack">
        <p className="sentence">
          <Sentence comparisons={comparisons} />
        </p>
        <p className="muted">{notes.filter(Boolean).join(' ')}</p>
      </div>
      <table className="client-table client-totals">
        <thead>
          <tr>
            <th scope="col">Client</th>
            <td />
            <th scope="col">
              <span className="dot" /> Up front
            </th>
            <th scope="col">
              <span className="dot share-loaded" /> Loaded
            </th>
            <th scope="col">Request</th>
          </tr>
        </thead>
        <tbody>
          {comparisons.map((comparison) => (
            <ClientRow key={keyOf(comparison)} comparison={comparison} scale={scale} />
          ))}
        </tbody>
      </table>
      <div className="summary-notes">
        <Note icon={Hash}>
          {isChosen ? (
            <>
              <b>Counter {counter.id}, for every client.</b> {plainLine(counter.basis)}
            </>
          ) : (
            <>
              <b>Each client is counted as its own model counts.</b> To compare them by one counter, choose it above.
            </>
          )}
        </Note>
        <Note icon={Info}>
          These are the tools as listed to {client.title}. A server may list other tools to another client.
        </Note>
      </div>
    </section>
  );
}
