import type { ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { Segments, Tag } from '../../parts/controls.tsx';
import { useFromDrafted } from '../../state/drafted-context.tsx';
import { addChanges } from '../../state/store.ts';

const POSITIONS = { on: 'On', off: 'Off' };

/** A line among a server's facts. Tare has to know its present tools to tell which are new. */
export function NewToolsFact({ server }: { server: Server }): ReactNode {
  const position = useFromDrafted(({ isOn, newToolsOf }) => isOn(server) && newToolsOf(server));
  if (server.measuredAt === null || !position) return null;
  return (
    <>
      <dt>New tools</dt>
      <dd className="fact-controls wrapping">
        <Segments
          label={`New tools of ${plainLine(server.name)}`}
          value={position}
          titles={POSITIONS}
          onPick={(picked) => addChanges([{ kind: 'new-tools', name: server.name, enabled: picked === 'on' }])}
        />
        {position !== server.newTools && <Tag tone="accent">{position} after Apply</Tag>}
        {position === 'off' && <span className="muted">So that an update cannot undo a budget.</span>}
      </dd>
    </>
  );
}
