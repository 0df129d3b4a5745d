import './summary.css';
import { Hash, History, type LucideIcon, Search, ShieldCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import {
  formatAge,
  formatCount,
  formatPercent,
  formatRange,
  formatTokens,
  plainLine,
  plural,
} from '../../shared/inventory/format.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import { formatLastSession, formatUnexpected } from '../../shared/inventory/last-session.ts';
import { isPartial } from '../../shared/totals/parts.ts';
import { lookupCost } from '../../shared/totals/totals.ts';
import { formatFigure } from '../parts/figures.ts';
import { useNow } from '../parts/use-now.ts';
import { useDrafted, useInventory } from '../state/drafted-context.tsx';
import { useFigure } from '../state/figure.ts';
import { requestWith } from './bar-parts.ts';
import { ContextBar } from './context-bar.tsx';
import { useProse } from './short-paths.ts';
import { describeUncounted } from './uncounted.ts';

function describeUnknown(count: number): string | null {
  if (count === 0) return null;
  return count === 1
    ? 'One server is not connected, and is not counted.'
    : `${formatCount(count)} servers are not connected, and are not counted.`;
}

export function describeAge({ servers }: Inventory, now: number): string | null {
  const times = servers.flatMap((server) => (server.state === 'cached' ? (server.measuredAt ?? []) : []));
  if (times.length === 0) return null;
  const borrowed = servers.filter(({ state, elsewhere }) => state === 'cached' && elsewhere).length;
  const where = borrowed === 0 ? '' : `, ${borrowed < times.length ? `${borrowed} of them ` : ''}in another project`;
  return `Figures for ${plural(times.length, 'server')} were measured ${formatAge(Math.min(...times), now)}${where}.`;
}

export function Note({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <p>
      <Icon />
      <span>{children}</span>
    </p>
  );
}

const Notes = memo(function Notes({ lookup }: { lookup: number | null }): ReactNode {
  const inventory = useInventory();
  const { counter, mode, lastSession } = inventory;
  const [now, prose] = [useNow(), useProse()];
  return (
    <div className="summary-notes">
      {lastSession && (
        <Note icon={History}>
          <b title={new Date(lastSession.at).toLocaleString()}>{formatLastSession(lastSession, now)}</b>{' '}
          {prose(formatUnexpected(lastSession) ?? '')}
        </Note>
      )}
      <Note icon={ShieldCheck}>
        <b>Permission mode: {plainLine(mode.name)}.</b> {plainLine(mode.note)}
      </Note>
      {inventory.lookup && lookup !== null && (
        <Note icon={Search}>
          <b>One look-up adds {formatTokens(lookup)} to the history.</b> {plainLine(inventory.lookup.note)}
        </Note>
      )}
      <Note icon={Hash}>
        <b>Counter {counter.id}.</b> {plainLine(counter.basis)}
      </Note>
    </div>
  );
});

export function Summary(): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory, drafted } = draftedInventory;
  const { model, counter, unverified } = inventory;
  const { after, defers } = useFigure();
  const { request, upfront, loaded, unknown } = after;
  const now = useNow();
  const share = (tokens: number): string =>
    model.window === null ? '' : `, ${formatPercent(tokens, model.window)} of the window`;
  const allLoaded = requestWith(after, 'loaded');
  const atLeast = unknown > 0 && 'at least ';
  const range = formatRange(request, counter);
  const notes = [
    range && `An estimate: the request is ${range}.`,
    plainLine(inventory.loadingNote),
    describeUnknown(unknown),
    describeUncounted(draftedInventory),
    describeAge(inventory, now),
  ];

  return (
    <section className="card summary" aria-label="Total">
      <div className="summary-top stack">
        <p className="sentence">
          The {unverified && 'MCP '}tools switched on here take {atLeast}
          <strong title={`${formatCount(upfront)} tokens`}>{formatTokens(upfront)}</strong>{' '}
          {!unverified && (
            <>
              of the <strong title={`${formatCount(request)} tokens`}>{formatFigure(request)}</strong>{' '}
              {isPartial(inventory, after) && 'or more '}
            </>
          )}
          in every request{share(request)}.
        </p>
        {defers && (
          <p>
            If all were loaded, they would take {atLeast}
            <b title={`${formatCount(loaded)} tokens`}>{formatTokens(loaded)}</b>
            {!unverified && ` of ${formatFigure(allLoaded)}`}
            {share(allLoaded)}.
          </p>
        )}
        <p className="muted">{notes.filter(Boolean).join(' ')}</p>
        <ContextBar />
      </div>
      <Notes lookup={lookupCost(inventory, drafted)} />
    </section>
  );
}
