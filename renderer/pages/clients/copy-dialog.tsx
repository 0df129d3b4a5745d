import { type ReactNode, useState } from 'react';
import { type CopyChange, copyOf, likelyScope, scopesFor } from '../../../shared/changes/entry.ts';
import type { Comparison } from '../../../shared/comparison.ts';
import { formatCount, formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Scope, Server } from '../../../shared/inventory/inventory.ts';
import type { ClientChoice } from '../../../shared/ipc.ts';
import { Modal } from '../../common/modal.tsx';
import { scopeTitle, TeamTag } from '../../common/scope-picker.tsx';
import { Segments } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { copyServer } from './copying.ts';

interface Destination {
  id: string;
  title: string;
  scopes: Scope[];
  detail: string;
  possible: boolean;
}

/** A client's lines of releases share its files, so it is one destination. */
function destinationOf({ id, title }: ClientChoice, server: Server, comparisons: Comparison[]): Destination {
  const lines = comparisons.filter(({ client }) => client === id);
  const scopes = scopesFor(server, lines.at(-1)?.scopes ?? []);
  const present = lines.some((line) => line.present.includes(server.name));
  const costs = lines.flatMap((line) => line.servers.filter(({ name }) => name === server.name));
  const figures = [...new Set(costs.map(({ upfront }) => formatFigure(upfront)))];
  const doubt = lines.some(({ unverified }) => unverified) ? ', not verified' : '';
  const cost = figures.length > 0 ? `${figures.join(' or ')} up front${doubt}` : 'tokens unknown';
  const obstacle = present ? 'already has it' : scopes.length === 0 && 'has no project scope here';
  return { id, title, scopes, detail: obstacle || cost, possible: !obstacle };
}

function describeSwitches({ off, asks = [], unlisted }: CopyChange): string {
  if (unlisted)
    return 'It has not been connected, so only rules that name a tool can go along. If it has others, the review asks you to connect it first.';
  const count = off.length === 1 ? 'One tool stays' : `${formatCount(off.length)} tools stay`;
  const stayOff = off.length === 0 ? 'None of its tools is off.' : `${count} off: ${formatList(off.map(plainLine))}.`;
  if (asks.length === 0) return stayOff;
  return `${stayOff} Asks goes along for ${asks.length === 1 ? plainLine(asks.join()) : plural(asks.length, 'tool')}.`;
}

interface CopyDialogProps {
  server: Server;
  comparisons: Comparison[];
  onClose(): void;
}

export function CopyDialog({ server, comparisons, onClose }: CopyDialogProps): ReactNode {
  const inventory = useInventory();
  const clients = useStore((state) => state.view?.clients) ?? [];
  const [pickedClient, pickClient] = useState<string | null>(null);
  const [pickedScope, pickScope] = useState<Scope | null>(null);
  const [leaving, setLeaving] = useState(false);

  const destinations = clients
    .filter(({ id }) => id !== inventory.client.id)
    .map((client) => destinationOf(client, server, comparisons));
  const possible = destinations.filter((destination) => destination.possible);
  const to = possible.find(({ id }) => id === pickedClient) ?? possible[0];
  const scopes = to?.scopes ?? [];
  const scope = scopes.find((offered) => offered === pickedScope) ?? likelyScope(server, scopes);
  const titles = Object.fromEntries(scopes.map((offered) => [offered, scopeTitle(offered)])) as Record<Scope, string>;
  const notes = [
    scope && describeSwitches(copyOf(inventory, server, scope)),
    !server.enabled && 'The server is switched off here, and will be off there.',
    server.source.scope === 'project' && "It is the project's own, so it stays in the project's files.",
  ];

  async function copy(): Promise<void> {
    if (!to || !scope || leaving) return;
    setLeaving(true);
    await copyServer(inventory, server, to.id, scope);
    onClose();
  }

  return (
    <Modal
      title={`Copy ${plainLine(server.name)}`}
      description="Tare opens the other client and shows the change. Nothing is written until you apply it."
      onClose={onClose}
      confirm={{
        label: 'Review the copy',
        disabled: !scope,
        busy: leaving,
        onClick: copy,
      }}
    >
      <fieldset className="destinations framed">
        <legend className="spoken">Copy to</legend>
        {destinations.map(({ id, title, detail, possible }) => (
          <label key={id} className="row">
            <input
              type="radio"
              name="client"
              checked={id === to?.id}
              disabled={!possible}
              onChange={() => pickClient(id)}
            />
            {title}
            <small className="muted">{detail}</small>
          </label>
        ))}
      </fieldset>
      {scope && (
        <div className="copy-scope row wrapping">
          <b aria-hidden>Save to</b>
          <Segments label="Save to" value={scope} titles={titles} onPick={pickScope} />
          {scope === 'project' && <TeamTag />}
        </div>
      )}
      {scope && <p className="muted">{notes.filter(Boolean).join(' ')}</p>}
    </Modal>
  );
}
