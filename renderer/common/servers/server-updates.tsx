// What servers' updates have brought, at the top of the pages where people look first.
import './server-updates.css';
import { Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { changeId } from '../../../shared/changes/change.ts';
import { formatAge, plainLine, plural } from '../../../shared/inventory/format.ts';
import { type Server, type ServerUpdate, toolId } from '../../../shared/inventory/inventory.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button, Segments } from '../../parts/controls.tsx';
import { useNow } from '../../parts/use-now.ts';
import { denialsFor } from '../../state/arrivals.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { addChanges, useStore } from '../../state/store.ts';
import { describeUpdate, dismissUpdate, formatDifference, UpdateDialog } from './update-dialog.tsx';

const VERDICTS = { off: 'Off', keep: 'Keep on' };

function Arrivals({ server }: { server: Server }): ReactNode {
  const { client, tools } = useInventory();
  const changes = useStore((state) => state.draft.changes);
  const denials = denialsFor(server);
  const verdicts = new Map(
    changes.flatMap((change) => (change.kind === 'tool' ? [[changeId(change), change.enabled ? 'keep' : 'off']] : [])),
  );
  const open = denials.filter((denial) => !verdicts.has(changeId(denial)));
  const action = open.length > 0 && { label: 'Draft their denies', onClick: () => addChanges(open) };
  return (
    <Callout tone="warning" action={action}>
      <p>
        <b>
          {plainLine(server.name)} brought {plural(denials.length, 'new tool')}, although its new tools are off.
        </b>{' '}
        {client.title} has no rule for tools that do not exist yet, so they arrive on.{' '}
        {open.length > 0 ? 'They stay on until you settle each.' : 'The draft settles them once you apply it.'}
      </p>
      <ul className="arrivals divided">
        {denials.map((denial) => {
          const tool = tools.find(({ id }) => id === toolId(denial));
          const name = plainLine(denial.name);
          return (
            <li className="row" key={denial.name}>
              <code className="clip">{name}</code>
              <small className="clip muted">{plainLine(tool?.summary ?? '')}</small>
              {tool?.tokens != null && <small className="unbroken">{formatDifference(tool.tokens)}</small>}
              <Segments<string>
                label={`New tool ${name}`}
                value={verdicts.get(changeId(denial)) ?? ''}
                titles={VERDICTS}
                onPick={(verdict) => addChanges([{ ...denial, enabled: verdict === 'keep' }])}
              />
            </li>
          );
        })}
      </ul>
    </Callout>
  );
}

function Update({ server, update }: { server: Server; update: ServerUpdate }): ReactNode {
  const [open, setOpen] = useState(false);
  const now = useNow();
  const name = plainLine(server.name);
  return (
    <li className="row wrapping">
      <Sparkles className="accent" />
      <p>
        <b>{name}</b> changed {formatAge(update.at, now)} <span className="muted">· {describeUpdate(update)}</span>
      </p>
      <Button look="small" aria-label={`What changed in ${name}`} onClick={() => setOpen(true)}>
        What changed
      </Button>
      <Button look="small" aria-label={`Dismiss the update of ${name}`} onClick={() => dismissUpdate(server)}>
        Dismiss
      </Button>
      {open && <UpdateDialog server={server} update={update} onClose={() => setOpen(false)} />}
    </li>
  );
}

export function ServerUpdates(): ReactNode {
  const { servers } = useInventory();
  return (
    <>
      {servers.some(({ update }) => update) && (
        <ul className="card updates" aria-label="Updates">
          {servers.map(
            (server) => server.update && <Update key={server.name} server={server} update={server.update} />,
          )}
        </ul>
      )}
      {servers.map((server) => denialsFor(server).length > 0 && <Arrivals key={server.name} server={server} />)}
    </>
  );
}
