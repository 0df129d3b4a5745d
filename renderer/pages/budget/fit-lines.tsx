import { Pin, X } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { NO_HISTORY, type Proposal } from '../../../shared/budget/fit.ts';
import { changeId, serverOf } from '../../../shared/changes/change.ts';
import { formatCount, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { Dot, serverTitle } from '../../common/server-status.tsx';
import { colourOf, colourOfPart } from '../../parts/colours.ts';
import { Button } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { MODE_TITLES } from '../../state/slim-settings.ts';
import { savePreferences, usePreferences } from './preferences.ts';

/** The pressed button is about to go, and would take the focus out of the dialog with it. */
function saveKeep(event: MouseEvent<HTMLElement>, ids: string[]): void {
  event.currentTarget.closest<HTMLElement>('[role=dialog]')?.focus();
  void savePreferences({ keep: [...new Set(ids)] });
}

export function ProposalLine({ proposal: { change, saves, reason } }: { proposal: Proposal }): ReactNode {
  const inventory = useInventory();
  const { keep } = usePreferences();
  const name = plainLine(change.name);
  const server = serverOf(change) ?? null;
  const isOne = change.kind === 'tool' || change.kind === 'item';
  const ids = isOne ? [changeId(change)] : toolsOf(inventory, server).map(({ id }) => id);
  const tools = plural(ids.length, 'tool');
  const whole =
    change.kind === 'slim'
      ? `Slim: ${MODE_TITLES[change.settings.mode]}, for its ${tools}`
      : `the whole server, ${tools}`;
  const what = change.kind === 'item' ? ITEM_LABELS[change.item].noun : isOne ? serverTitle(server) : whole;
  return (
    <>
      <Dot colour={change.kind === 'item' ? colourOfPart(change.item) : colourOf(inventory, server)} />
      <div className="titled">
        <p className="clip">
          {isOne ? <code>{name}</code> : <b>{name}</b>} <small className="muted">{what}</small>
        </p>
        {/* With no history, the dialog's head gives the one reason that there is. */}
        {reason.startsWith(NO_HISTORY) ? (
          saves <= 0 && <p>It saves only together with the others.</p>
        ) : (
          <p>{plainLine(reason)}</p>
        )}
      </div>
      <span className="budget-figure">{saves > 0 ? `~${formatCount(saves)}` : formatCount(saves)}</span>
      <Button
        look="small"
        aria-label={`Keep ${name} (${what})`}
        disabled={ids.length === 0 || change.kind === 'slim'}
        onClick={(event) => saveKeep(event, [...keep, ...ids])}
      >
        Keep
      </Button>
    </>
  );
}

/** What Fit must leave on. A server that is kept whole is one entry. */
export function Kept(): ReactNode {
  const inventory = useInventory();
  const { keep } = usePreferences();
  const ids = new Set(keep);
  const kept = inventory.tools.filter(({ id }) => ids.has(id));
  const items = inventory.items.filter(({ id }) => ids.has(id));
  const entries = [...new Set(kept.map(({ server }) => server))].flatMap((server): [string, Pick<Tool, 'id'>[]][] => {
    const own = kept.filter((tool) => tool.server === server);
    return own.length > 1 && own.length === toolsOf(inventory, server).length
      ? [[`all of ${serverTitle(server)}`, own]]
      : own.map((tool) => [plainLine(tool.name), [tool]]);
  });
  for (const item of items) entries.push([plainLine(item.name), [item]]);
  if (entries.length === 0) return null;
  return (
    <div className="fit-kept row wrapping quiet">
      <Pin />
      Kept
      {entries.map(([title, tools]) => (
        <Button
          key={tools[0]?.id}
          look="small"
          aria-label={`Stop keeping ${title}`}
          onClick={(event) =>
            saveKeep(
              event,
              keep.filter((id) => !tools.some((tool) => tool.id === id)),
            )
          }
        >
          {title}
          <X />
        </Button>
      ))}
    </div>
  );
}
