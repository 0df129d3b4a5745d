import '../../common/servers/server-card.css';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import { SCOPES, type Server } from '../../../shared/inventory/inventory.ts';
import { scopeTitle } from '../../common/scope-picker.tsx';
import { Button } from '../../parts/controls.tsx';
import { focusPage } from '../../parts/focus.ts';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { changeServer } from '../../state/entries.ts';
import { draftEntry } from '../../state/store.ts';
import { VaryButton } from './vary-dialog.tsx';

/** A server that an administrator, a plugin, a variable or another client defines can be measured, and no more. */
export function EntryActions({ server }: { server: Server }): ReactNode {
  const { scopes } = useInventory();
  const own = SCOPES.find((scope) => scope === server.source.scope);
  const name = plainLine(server.name);
  if (!own || !server.isEditable) {
    return (
      <div className="entry-actions wrapping">
        <VaryButton server={server} />
      </div>
    );
  }
  const move = (
    <Button look="small" aria-label={`Move ${name}`}>
      Move
      <ChevronDown />
    </Button>
  );
  return (
    <div className="entry-actions wrapping">
      <VaryButton server={server} />
      <Button look="small" aria-label={`Edit ${name}`} onClick={() => changeServer(server, own, own)}>
        Edit
      </Button>
      {!server.slim && scopes.length > 1 && (
        <Menu trigger={move}>
          <MenuChoices
            heading="Move to"
            value={own}
            choices={scopes.map(({ scope }) => ({ value: scope, title: scopeTitle(scope) }))}
            onPick={(scope) => changeServer(server, own, scope)}
          />
        </Menu>
      )}
      <Button
        look="small"
        aria-label={`Remove ${name}`}
        onClick={() => {
          draftEntry({ kind: 'entry', action: 'remove', name: server.name });
          focusPage();
        }}
      >
        Remove
      </Button>
    </div>
  );
}
