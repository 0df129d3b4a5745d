import { ChevronsUpDown, Folder, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { plainLine } from '../../shared/inventory/format.ts';
import type { Inventory } from '../../shared/inventory/inventory.ts';
import { baseName, fromHome } from '../../shared/inventory/paths.ts';
import type { ClientChoice, View } from '../../shared/ipc.ts';
import { Menu, MenuAction, MenuActions, MenuChoices } from '../parts/menu.tsx';
import { openFolder } from '../state/desktop.ts';
import { attempt, choose, moveTo } from '../state/engine.ts';
import { findProjects, useProjects } from '../state/projects.ts';

interface PickerProps {
  label: string;
  icon: ReactNode;
  name: string;
  detail?: string;
  onOpen?(): void;
  children: ReactNode;
}

function Picker({ label, icon, name, detail = '', onOpen, children }: PickerProps): ReactNode {
  const title = `${label}: ${name} ${detail}`.trim();
  const trigger = (
    <button type="button" className="picker" aria-label={title} title={title}>
      {icon}
      <span className="picker-text">
        <span className="clip">{name}</span> <small>{detail}</small>
      </span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu align="start" trigger={trigger} onOpen={onOpen}>
      {children}
    </Menu>
  );
}

export function ProjectPicker({ view }: { view: View }): ReactNode {
  const known = useProjects()?.filter(({ trouble }) => !trouble) ?? [];
  const projects = [...new Set([view.project, ...view.recentProjects, ...known.map(({ path }) => path)])];
  return (
    <Picker label="Project" icon={<Folder />} name={baseName(view.project)} onOpen={() => attempt(findProjects)}>
      <MenuActions>
        <MenuAction onPick={openFolder}>Open a folder…</MenuAction>
        <MenuAction onPick={() => moveTo({ demo: !view.demo })}>
          {view.demo ? 'Leave the demo' : 'Try the demo'}
        </MenuAction>
      </MenuActions>
      <MenuChoices
        heading="Project"
        value={view.project}
        choices={projects.map((value) => ({ value, title: baseName(value), detail: fromHome(value, view.home) }))}
        onPick={(project) => moveTo({ project, demo: false })}
      />
    </Picker>
  );
}

const AUTOMATIC = '';

function Versions({ client, choice }: { client: Inventory['client']; choice: ClientChoice | undefined }): ReactNode {
  const version = plainLine(client.version);
  const found = {
    installed: `${version} is installed`,
    assumed: `Not found, so Tare assumes ${version}`,
    unknown: `Its version is unknown, so Tare assumes ${version}`,
    chosen: 'Ask the installed program',
  };
  const lines = (choice?.versions ?? []).map((line) => ({
    value: line.version,
    title: line.title,
    detail: line.version,
  }));
  const unlisted = client.versionFrom === 'chosen' && !lines.some((line) => line.value === client.version);
  return (
    <MenuChoices
      heading="Version"
      value={client.versionFrom === 'chosen' ? client.version : AUTOMATIC}
      choices={[
        { value: AUTOMATIC, title: 'Automatic', detail: found[client.versionFrom] },
        ...lines,
        ...(unlisted ? [{ value: client.version, title: version }] : []),
      ]}
      onPick={(picked) => choose({ clientVersion: picked || null })}
    />
  );
}

export function ClientPicker({ view }: { view: View }): ReactNode {
  const client = view.inventory?.client;
  const choice = view.clients.find(({ id }) => id === client?.id);
  return (
    <Picker
      label="Client"
      icon={<SquareTerminal />}
      name={choice?.title ?? 'Choose a client'}
      detail={client && plainLine(client.version)}
    >
      <MenuChoices
        heading="Client"
        value={client?.id}
        choices={view.clients.map(({ id, title, configured }) => ({
          value: id,
          title,
          detail: configured ? undefined : 'No config found',
        }))}
        onPick={(id) => moveTo({ client: id })}
      />
      {client?.version && <Versions client={client} choice={choice} />}
    </Picker>
  );
}
