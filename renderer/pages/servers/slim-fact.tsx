import type { ReactNode } from 'react';
import { savedSlim } from '../../../shared/changes/slim.ts';
import { plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Server } from '../../../shared/inventory/inventory.ts';
import { capWords } from '../../../shared/inventory/result-cap.ts';
import { isSlimmed, NO_SLIM, type SlimSettings, slimWords } from '../../../shared/inventory/slim-settings.ts';
import { Button, Tag } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { draftedSlim, editedTools, MODE_SUMMARIES, MODE_TITLES } from '../../state/slim-settings.ts';
import { addChanges, openDialog, useStore } from '../../state/store.ts';

const shortMode = (settings: SlimSettings): string =>
  settings.mode === 'off' && isSlimmed(settings) ? 'cap' : settings.mode;

export function SlimTag({ server }: { server: Server }): ReactNode {
  const drafted = useStore(({ draft }) => draftedSlim(draft.changes, server))?.settings;
  if (drafted) return <Tag tone="accent">Slim: {shortMode(drafted)} after Apply</Tag>;
  const saved = savedSlim(server);
  const { mode } = saved;
  if (mode === 'off') return isSlimmed(saved) && <Tag title={slimWords(saved)}>Slim: cap</Tag>;
  return <Tag title={MODE_SUMMARIES[mode]}>Slim: {mode}</Tag>;
}

/** A line among a server's facts. */
export function SlimFact({ server }: { server: Server }): ReactNode {
  const { client } = useInventory();
  const drafted = useStore(({ draft }) => draftedSlim(draft.changes, server));
  const saved = savedSlim(server);
  const settings = drafted?.settings ?? saved;
  const name = plainLine(server.name);
  const slimmed = isSlimmed(settings);
  const isCapOnly = slimmed && settings.mode === 'off';
  const edited = editedTools(settings).size;
  const idle =
    server.slim?.mode === 'off'
      ? `The gateway only switches tools, as ${client.title} has no setting for that.`
      : 'Keep every tool, and pay less for it.';
  const [text, label, next] = drafted
    ? ['Drop the change', `Drop the change to Slim for ${name}`, saved]
    : ['Switch Slim off', `Switch Slim off for ${name}`, NO_SLIM];
  return (
    <>
      <dt>Slim</dt>
      <dd className="fact-controls wrapping">
        {drafted ? (
          <Tag tone="accent">{shortMode(settings)} after Apply</Tag>
        ) : (
          <span>{isCapOnly ? 'Cap only' : MODE_TITLES[settings.mode]}</span>
        )}
        {!slimmed && !drafted && <span className="muted">{idle}</span>}
        {settings.maxResult !== undefined && <span className="muted">{capWords(settings.maxResult)}</span>}
        {edited > 0 && <span className="muted">{plural(edited, 'tool')} edited</span>}
        <span className="slim-fact-actions">
          <Button
            look="small"
            aria-label={`${slimmed || drafted ? 'Change Slim for' : 'Slim'} ${name}`}
            onClick={() => openDialog({ kind: 'slim', name: server.name })}
          >
            {slimmed || drafted ? 'Change' : 'Slim…'}
          </Button>
          {(slimmed || drafted) && (
            <Button
              look="small"
              aria-label={label}
              onClick={(event) => {
                // The button may go, and would take the focus with it.
                event.currentTarget.parentElement?.querySelector('button')?.focus();
                addChanges([{ kind: 'slim', name: server.name, settings: next }]);
              }}
            >
              {text}
            </Button>
          )}
        </span>
      </dd>
    </>
  );
}
