import { ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { groupedBy } from '../../../shared/base/grouped.ts';
import { type AnySwitch, changeId } from '../../../shared/changes/change.ts';
import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { figuresOfProfile } from '../../../shared/profile.ts';
import { everyOff, hasOff, withToggle } from '../../../shared/profile-switches.ts';
import { Modal } from '../../common/modal.tsx';
import { TeamTag } from '../../common/scope-picker.tsx';
import { useShortPath } from '../../common/short-paths.ts';
import { Field, Switch } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { describeFigures } from './describe-figures.ts';
import type { DialogProps } from './profile-dialogs.tsx';
import { SavingNotes } from './saving-notes.tsx';
import { useSaving } from './use-saving.ts';

const MOST_ROWS = 200;

interface Group {
  key: string;
  title: string;
  /** The switch of the server itself. */
  whole?: AnySwitch;
  rows: AnySwitch[];
}

function groupsOf(inventory: Inventory): Group[] {
  const placeOf = (off: AnySwitch): [title: string, isServer: boolean] => {
    if (off.kind === 'item') return [ITEM_LABELS[off.item].title, false];
    const server = off.kind === 'tool' ? off.server : off.name;
    return [server ?? 'Built in', server !== null];
  };
  return [...groupedBy(everyOff(inventory), (off) => placeOf(off).join())].map(([key, all]) => ({
    key,
    title: plainLine(all[0] ? placeOf(all[0])[0] : ''),
    whole: all.find(({ kind }) => kind === 'server'),
    rows: all.filter(({ kind }) => kind !== 'server'),
  }));
}

interface GroupProps {
  group: Group;
  search: string;
  isOn(toggle: AnySwitch): boolean;
  onSwitch(toggle: AnySwitch, enabled: boolean): void;
}

function SwitchGroup({ group: { title, whole, rows }, search, isOn, onSwitch }: GroupProps): ReactNode {
  const shortPath = useShortPath();
  const [opened, setOpened] = useState(false);
  const matches = (text: string): boolean => text.toLowerCase().includes(search);
  const found = matches(title) ? rows : rows.filter(({ name }) => matches(name));
  if (found.length === 0 && !matches(title)) return null;
  const open = opened || !matches(title);
  const isStopped = whole !== undefined && !isOn(whole);
  const count =
    rows.length === 0 ? 'not connected' : `${formatCount(rows.filter(isOn).length)} of ${formatCount(rows.length)} on`;
  return (
    <li>
      <div className="profile-group row">
        <button type="button" className="disclosure" aria-expanded={open} onClick={() => setOpened(!open)}>
          <ChevronRight className="chevron" />
          <b className="clip">{title}</b> <span className="muted">{isStopped ? 'off' : count}</span>
        </button>
        {whole && <Switch label={title} on={!isStopped} onSwitch={(on) => onSwitch(whole, on)} />}
      </div>
      {open && found.length > 0 && (
        <ul className="profile-switches" aria-label={title}>
          {found.slice(0, MOST_ROWS).map((row) => {
            const name = plainLine(row.kind === 'item' ? shortPath(row.name) : row.name);
            return (
              <li key={changeId(row)} className="row">
                <code className="clip spacer">{name}</code>
                <Switch
                  label={name}
                  on={!isStopped && isOn(row)}
                  disabled={isStopped}
                  onSwitch={(on) => onSwitch(row, on)}
                />
              </li>
            );
          })}
          {found.length > MOST_ROWS && (
            <li className="muted">Search to reach the other {formatCount(found.length - MOST_ROWS)}.</li>
          )}
        </ul>
      )}
    </li>
  );
}

export function EditDialog({ named, onClose }: DialogProps): ReactNode {
  const inventory = useInventory();
  const [profile, setProfile] = useState(named.profile);
  const [search, setSearch] = useState('');
  const { problem, save } = useSaving(onClose);
  const groups = useMemo(() => groupsOf(inventory), [inventory]);
  const figures = useMemo(() => figuresOfProfile(inventory, { ...named, profile }), [inventory, named, profile]);
  const { name, shared } = named;
  const store = (): Promise<void> =>
    save(
      window.tare.saveProfile({ name, shared, profile }),
      `Saved the profile ${name}. Your own switches are as they were.`,
    );
  const word = search.trim().toLowerCase();
  const isFound = groups.some(({ title, rows }) =>
    [title, ...rows.map((row) => row.name)].some((text) => text.toLowerCase().includes(word)),
  );

  return (
    <Modal
      guarded
      title={`Edit the profile ${plainLine(name)}`}
      description={describeFigures(figures, inventory)}
      onClose={onClose}
      footer={
        shared && (
          <small className="spacer">
            Writes <code>.tare.json</code> <TeamTag />
          </small>
        )
      }
      confirm={{ label: 'Save', onClick: store }}
    >
      <p className="muted">
        {profile.overlay && 'An overlay only switches off: what you leave on stays as each project has it. '}
        Its switches for other projects and clients are kept.
      </p>
      <Field type="search" aria-label="Search the profile" placeholder="Search" value={search} onChange={setSearch} />
      <form>
        {!isFound && <p className="muted">Nothing here has such a name.</p>}
        <ul className="card divided if-filled" aria-label="Switches of the profile">
          {groups.map((group) => (
            <SwitchGroup
              key={group.key}
              group={group}
              search={word}
              isOn={(toggle) => !hasOff(inventory, profile, toggle)}
              onSwitch={(toggle, enabled) => setProfile(withToggle(inventory, profile, { ...toggle, enabled }))}
            />
          ))}
        </ul>
      </form>
      <SavingNotes exports={named.exports} problem={problem} />
    </Modal>
  );
}
