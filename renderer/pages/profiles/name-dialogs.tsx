// What moves a profile to another name or owner, and leaves its switches as they are.
import { type ReactNode, useId, useState } from 'react';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import { isProfileName, withoutPersonal } from '../../../shared/profile.ts';
import { Modal } from '../../common/modal.tsx';
import { TeamTag } from '../../common/scope-picker.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Field, Switch } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';
import type { DialogProps } from './profile-dialogs.tsx';
import { SavingNotes } from './saving-notes.tsx';
import { NAME_RULE, useSaving } from './use-saving.ts';

const WITH_PERSONAL = 'Include what only you have';

export function RenameDialog({ named, onClose }: DialogProps): ReactNode {
  const form = useId();
  const [typed, setTyped] = useState(named.name);
  const { problem, setProblem, save } = useSaving(onClose);
  const rename = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    const [{ name, shared }, to] = [named, typed.trim()];
    if (to === name) onClose();
    else if (!isProfileName(to)) setProblem(NAME_RULE);
    else void save(window.tare.renameProfile({ name, shared, to }), `Renamed the profile ${name} to ${to}.`);
  };
  return (
    <Modal
      title={`Rename the profile ${plainLine(named.name)}`}
      description={`${named.shared ? 'It is in .tare.json, which reaches the team. ' : ''}Commands and scripts that name it will need the new name.`}
      onClose={onClose}
      confirm={{ label: 'Rename', type: 'submit', form }}
    >
      <form id={form} className="entry-fields" spellCheck={false} onSubmit={rename}>
        <label htmlFor={`${form}-name`}>Name</label>
        <Field id={`${form}-name`} value={typed} aria-invalid={problem === NAME_RULE} onChange={setTyped} />
      </form>
      <SavingNotes exports={named.exports} problem={problem} />
    </Modal>
  );
}

export function ShareDialog({ named: { name, profile: whole }, onClose }: DialogProps): ReactNode {
  const inventory = useInventory();
  const prose = useProse();
  const replaces = useStore(({ view }) => view?.profiles.some((other) => other.shared && other.name === name));
  const [withPersonal, setWithPersonal] = useState(false);
  const { problem, save } = useSaving(onClose);
  const { profile, leftOut } = withoutPersonal(inventory, whole);
  const share = (): Promise<void> =>
    save(
      window.tare.saveProfile({ name, shared: true, profile: withPersonal ? whole : profile }),
      `Shared the profile ${name}. Commit .tare.json for the team to get it.`,
    );
  return (
    <Modal
      title={`Share ${plainLine(name)} with the team`}
      description="The team gets a copy, which holds only names. Yours stays, for all your projects."
      onClose={onClose}
      confirm={{ label: replaces ? "Replace the team's" : 'Share', onClick: share }}
    >
      <p>
        Writes <code>.tare.json</code> <TeamTag />
      </p>
      {leftOut.length > 0 && (
        <div className="card setting row">
          <div className="titled">
            <h3>{WITH_PERSONAL}</h3>
            <p>The team would then see what it says about {prose(formatList(leftOut.map(plainLine), 8))}.</p>
          </div>
          <Switch label={WITH_PERSONAL} on={withPersonal} onSwitch={setWithPersonal} />
        </div>
      )}
      <SavingNotes problem={problem} />
    </Modal>
  );
}
