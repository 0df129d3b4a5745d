// An entry's change as the list shows it. Its text comes from the review, where secrets are masked.

import './server-card.css';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { changeId } from '../../../shared/changes/change.ts';
import { ENTRY_DONE, type EntryChange } from '../../../shared/changes/entry.ts';
import { formatList, plainLine, plainText } from '../../../shared/inventory/format.ts';
import type { Source } from '../../../shared/inventory/inventory.ts';
import { Button, Tag } from '../../parts/controls.tsx';
import { focusPage } from '../../parts/focus.ts';
import type { ArrivingEntry, SavedEntry } from '../../state/changes.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { reopenEntry, useEntriesReview } from '../../state/entries.ts';
import { leaveOut, useStore } from '../../state/store.ts';
import { ConfigFile } from '../config-file.tsx';
import { ServerTrouble } from '../server-status.tsx';
import { useProse } from '../short-paths.ts';
import { EntryCost } from './entry-cost.tsx';
import { TRANSPORTS } from './entry-form.ts';

export function SourceName({ source }: { source: Source }): ReactNode {
  return (
    <>
      <ConfigFile file={source.file} /> <span className="muted">· {source.scope}</span>
    </>
  );
}

export function EntryTag({ change, suffix = ' after Apply' }: { change: EntryChange; suffix?: string }): ReactNode {
  const server = useInventory().servers.find(({ name }) => name === change.name);
  const moves = change.action === 'change' && server && server.source.scope !== change.scope;
  return (
    <Tag
      tone={change.action === 'remove' ? 'danger' : 'accent'}
    >{`${moves ? 'moved' : ENTRY_DONE[change.action]}${suffix}`}</Tag>
  );
}

function drop(change: EntryChange): void {
  leaveOut([change]);
  focusPage();
}

export function DraftedActions({ change }: { change: EntryChange }): ReactNode {
  const name = plainLine(change.name);
  const verb = change.action === 'remove' ? 'Keep' : 'Drop';
  return (
    <div className="entry-actions wrapping">
      {change.action !== 'remove' && change.action !== 'copy' && (
        <Button look="small" aria-label={`Edit ${name}`} onClick={() => reopenEntry(change)}>
          Edit
        </Button>
      )}
      <Button
        look="small"
        aria-label={`${change.action === 'change' ? 'Drop the change to' : verb} ${name}`}
        onClick={() => drop(change)}
      >
        {change.action === 'change' ? 'Drop the change' : verb}
      </Button>
    </div>
  );
}

export function DraftedFacts({ change }: { change: SavedEntry | ArrivingEntry }): ReactNode {
  const review = useEntriesReview();
  const prose = useProse();
  const refusal = review?.refusals.find(({ changes }) => changes.some((other) => changeId(other) === changeId(change)));
  const entry = review?.entries.find(({ server }) => server.name === change.name);
  if (refusal?.asks)
    return <p className="trouble warning">It is the project's own, so the review asks for your trust first.</p>;
  if (refusal) return <p className="trouble warning">{prose(refusal.message)}</p>;
  if (!entry) return null;
  const { server } = entry;
  return (
    <>
      <dl className="facts">
        <dt>{server.transport === 'stdio' ? 'Command' : 'URL'}</dt>
        <dd>
          <code>{plainText(server.command)}</code>
        </dd>
        <dt>Saved to</dt>
        <dd>
          <SourceName source={server.source} />
        </dd>
        {change.action === 'copy' && change.off.length > 0 && (
          <>
            <dt>Tools off</dt>
            <dd>{formatList(change.off.map(plainLine), 8)}</dd>
          </>
        )}
        {change.action === 'copy' && !!change.asks?.length && (
          <>
            <dt>Asks</dt>
            <dd>{formatList(change.asks.map(plainLine), 8)}</dd>
          </>
        )}
        <dt>Cost</dt>
        <dd>
          <EntryCost entry={entry} />
        </dd>
      </dl>
      <ServerTrouble server={server} showCommand={false} />
    </>
  );
}

export function AddedCard({ change }: { change: ArrivingEntry }): ReactNode {
  const clients = useStore((state) => state.view?.clients);
  const kind =
    change.action === 'add'
      ? TRANSPORTS[change.spec.transport]
      : `from ${clients?.find(({ id }) => id === change.from.client)?.title}`;
  return (
    <li className="server-card" aria-label={plainLine(change.name)}>
      <div className="server-card-head row">
        <span className="mark">
          <Plus className="accent" />
        </span>
        <h2 className="row wrapping">
          <span className="clip">{plainLine(change.name)}</span>
          <Tag>{kind}</Tag>
          <EntryTag change={change} />
        </h2>
        <DraftedActions change={change} />
      </div>
      <div className="server-card-body stack">
        <DraftedFacts change={change} />
      </div>
    </li>
  );
}
