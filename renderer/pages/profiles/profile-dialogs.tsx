import { type ReactNode, useState } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { NamedProfile } from '../../../shared/profile.ts';
import { Modal } from '../../common/modal.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Switch } from '../../parts/controls.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { deleteProfile, exportProfile } from './actions.ts';

export interface DialogProps {
  named: NamedProfile;
  onClose(): void;
}

const TAKE_OUT = "Take its tools out of the main agent's request";

export function ExportDialog({ named, onClose }: DialogProps): ReactNode {
  const { client } = useInventory();
  const [takeOut, setTakeOut] = useState(false);
  const review = (): void => {
    onClose();
    exportProfile(named, takeOut);
  };
  return (
    <Modal
      title={`Export ${plainLine(named.name)} as a subagent`}
      description={`A file for ${client.title} that gives a subagent only this profile's MCP tools. You see it before it is written.`}
      onClose={onClose}
      confirm={{ label: 'Review the export', onClick: review }}
    >
      <div className="card setting row">
        <div className="titled">
          <h3>{TAKE_OUT}</h3>
          <p>Only the subagent can then call them.</p>
        </div>
        <Switch label={TAKE_OUT} on={takeOut} onSwitch={setTakeOut} />
      </div>
    </Modal>
  );
}

export function DeleteDialog({ named, onClose }: DialogProps): ReactNode {
  const prose = useProse();
  const stays = named.exports?.map((file) => ` So does the subagent in ${file}.`).join('') ?? '';
  const remove = (): void => {
    onClose();
    void deleteProfile(named);
  };
  return (
    <Modal
      title={`Delete the profile ${plainLine(named.name)}?`}
      description={`${named.shared ? 'It goes from .tare.json, which reaches the team. ' : ''}Your switches stay as they are.${prose(stays)}`}
      onClose={onClose}
      confirm={{ label: 'Delete', onClick: remove }}
    />
  );
}
