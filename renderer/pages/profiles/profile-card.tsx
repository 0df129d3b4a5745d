import { ChevronRight, Ellipsis } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { groupedBy } from '../../../shared/base/grouped.ts';
import type { Figure } from '../../../shared/changes/figure.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { formatCount, formatList, plainLine } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { changesForProfile, formatReduction, type NamedProfile, type ProfileFigures } from '../../../shared/profile.ts';
import { type Weighing, weigh } from '../../../shared/totals/totals.ts';
import { Dot } from '../../common/server-status.tsx';
import { useShortPath } from '../../common/short-paths.ts';
import { colourOf, colourOfPart } from '../../parts/colours.ts';
import { Button, Tag } from '../../parts/controls.tsx';
import { Menu, MenuAction, MenuActions } from '../../parts/menu.tsx';
import { fillOf, Meter } from '../../parts/meter.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import { keptBeside, switchToProfile } from './actions.ts';
import { describeFigures } from './describe-figures.ts';
import { EditDialog } from './edit-dialog.tsx';
import { RenameDialog, ShareDialog } from './name-dialogs.tsx';
import { DeleteDialog, ExportDialog } from './profile-dialogs.tsx';
import { RunCommand } from './run-command.tsx';

const MOST_NAMES = 40;

const DIALOGS = {
  edit: EditDialog,
  rename: RenameDialog,
  share: ShareDialog,
  export: ExportDialog,
  delete: DeleteDialog,
};

const listed = (names: string[]): string =>
  names.length > MOST_NAMES ? formatList(names, MOST_NAMES) : names.join(', ');

function Contents({ named: { profile }, weighing }: { named: NamedProfile; weighing: Weighing }): ReactNode {
  const inventory = useInventory();
  const shortPath = useShortPath();
  const builtinsOff = profile.builtinsOff?.[inventory.client.id] ?? [];
  const servers = inventory.servers.map(({ name, measuredAt }) => {
    const tools = toolsOf(inventory, name);
    const on = tools.filter((tool) => weighing.figures(tool).sent).map((tool) => plainLine(tool.name));
    const count = measuredAt === null ? 'not connected' : `${formatCount(on.length)} of ${formatCount(tools.length)}`;
    return { name, on, count };
  });
  return (
    <ul className="profile-contents">
      {servers.map(({ name, on, count }) => (
        <li key={name}>
          <Dot colour={on.length > 0 ? colourOf(inventory, name) : null} />
          <b className="clip">{plainLine(name)}</b>
          <span className="muted">{count}</span>
          <code>{listed(on)}</code>
        </li>
      ))}
      {builtinsOff.length > 0 && (
        <li>
          <Dot colour={colourOf(inventory, null)} />
          <b>Built in</b>
          <span className="muted">all but</span>
          <code>{listed(builtinsOff.map(plainLine))}</code>
        </li>
      )}
      {[...groupedBy(inventory.items, ({ kind }) => kind)].map(([kind, items]) => {
        const off = items.filter((item) => !weighing.items.own(item).enabled).map(({ name }) => shortPath(name));
        return (
          off.length > 0 && (
            <li key={kind}>
              <Dot colour={colourOfPart(kind)} />
              <b className="clip">{ITEM_LABELS[kind].title}</b>
              <span className="muted">all but</span>
              <code>{listed(off)}</code>
            </li>
          )
        );
      })}
    </ul>
  );
}

interface CardProps {
  named: NamedProfile;
  /** The engine's, once it is there. */
  figure: Figure | undefined;
  figures: ProfileFigures;
  /** The tokens that fill the bar. */
  scale: number;
  /** One of the person's own has the same name, and an export goes by name. */
  shadowed: boolean;
  onReplace(): void;
}

export function ProfileCard({ named, figure, figures, scale, shadowed, onReplace }: CardProps): ReactNode {
  const inventory = useInventory();
  const [open, setOpen] = useState(false);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const Dialog = dialog && DIALOGS[dialog];
  const { weighing, skipped } = useMemo(() => {
    const wanted = changesForProfile(inventory, named);
    return { weighing: weigh(inventory, selectionOf(inventory, wanted.changes)), skipped: wanted.skipped };
  }, [inventory, named]);
  const { active, missing, reduction } = figures;
  const hasSwitches = useStore(
    ({ draft }) => keptBeside(inventory, named, draft.changes).length < draft.changes.length,
  );
  const name = plainLine(named.name);
  const shares = figure ? new Map(figure.drawn.shares) : weighing.shares;
  const upfronts = new Map(inventory.servers.map(({ name }) => [name, shares.get(name)?.upfront ?? 0]));
  const more = (
    <Button look="icon" aria-label={`More for ${name}`}>
      <Ellipsis />
    </Button>
  );

  return (
    <li className="profile" aria-label={named.shared ? `${name} (team)` : name}>
      <div className="profile-head row">
        <button type="button" className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          <span className="titled">
            <span className="profile-name row wrapping">
              <b className="clip">{name}</b>{' '}
              {named.shared ? <Tag tone="warning">.tare.json · reaches the team</Tag> : <Tag>mine</Tag>}
              {named.profile.overlay && <Tag>overlay</Tag>}
              {named.profile.newTools === 'off' && <Tag>new tools off</Tag>}
            </span>{' '}
            <span>{describeFigures(figures, inventory)}</span>
          </span>
        </button>
        <Meter fill={fillOf(inventory, upfronts, scale)} />
        <span className="profile-reduction">
          <b>{formatReduction(reduction)}</b> <small>reduction</small>
        </span>
        <span className="profile-use">
          {active && !hasSwitches ? (
            <Tag tone="accent">in use</Tag>
          ) : (
            <Button aria-label={`Use ${name}`} onClick={() => switchToProfile(inventory, named)}>
              Use
            </Button>
          )}
        </span>
        <Menu trigger={more}>
          <MenuActions>
            <MenuAction onPick={() => setDialog('edit')}>Edit…</MenuAction>
            <MenuAction onPick={() => setDialog('rename')}>Rename…</MenuAction>
            {!named.shared && <MenuAction onPick={() => setDialog('share')}>Share with the team…</MenuAction>}
            {!shadowed && <MenuAction onPick={() => setDialog('export')}>Export as a subagent…</MenuAction>}
            <MenuAction onPick={onReplace}>Replace with the present switches…</MenuAction>
            <MenuAction onPick={() => setDialog('delete')}>Delete…</MenuAction>
          </MenuActions>
        </Menu>
      </div>
      <div className="profile-body stack if-filled">
        {named.command && !shadowed && <RunCommand name={name} command={named.command} />}
        {missing.length > 0 && (
          <p className="warning">
            It names what is not here: {formatList(missing.map(plainLine), open ? MOST_NAMES : 4)}.
          </p>
        )}
        {[...skipped, ...(figure?.causes ?? [])].map((sentence) => (
          <p key={sentence} className="warning">
            {plainLine(sentence)}
          </p>
        ))}
        {shadowed && <p className="muted">Yours of the same name comes first, in an export and on the command line.</p>}
        {open && <Contents named={named} weighing={weighing} />}
      </div>
      {Dialog && <Dialog named={named} onClose={() => setDialog(null)} />}
    </li>
  );
}
