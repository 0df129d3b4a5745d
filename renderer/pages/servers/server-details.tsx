import type { ReactNode } from 'react';
import type { EntryChange } from '../../../shared/changes/entry.ts';
import { plainLine, plainText } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { ServerShortcuts } from '../../common/server-shortcuts.tsx';
import { SourceName } from '../../common/servers/drafted-entry.tsx';
import { SHOWN_TRANSPORTS } from '../../common/servers/entry-form.ts';
import { SignInFact } from '../../common/sign-in-status.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { EntryActions } from './entry-actions.tsx';
import { NewToolsFact } from './new-tools.tsx';
import { SlimFact } from './slim-fact.tsx';

/** What a server's line opens to. */
export function ServerDetails({ server, change }: { server: Server; change: EntryChange | undefined }): ReactNode {
  const removed = change?.action === 'remove';
  return (
    <>
      <dl className="facts">
        <dt>{server.transport === 'stdio' ? 'Command' : 'URL'}</dt>
        <dd>
          <Scrolling className="server-command">
            <code>{plainText(server.command)}</code>{' '}
            <span className="muted">· {SHOWN_TRANSPORTS[server.transport]}</span>
          </Scrolling>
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
        {!removed && server.isEditable && server.transport !== 'ws' && <SlimFact server={server} />}
      </dl>
      <div className="server-card-foot wrapping if-filled">
        {server.measuredAt !== null && !removed && <ServerShortcuts server={server.name} />}
        {!change && <EntryActions server={server} />}
      </div>
    </>
  );
}
