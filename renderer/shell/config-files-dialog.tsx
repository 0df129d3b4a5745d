import '../common/config-file.css';
import type { ReactNode } from 'react';
import { plural } from '../../shared/inventory/format.ts';
import type { Inventory, Source } from '../../shared/inventory/inventory.ts';
import { Modal } from '../common/modal.tsx';
import { useShortPath } from '../common/short-paths.ts';
import { Button } from '../parts/controls.tsx';
import { openInEditor, showInFolder } from '../state/desktop.ts';
import { useInventory } from '../state/drafted-context.tsx';
import { closeDialog } from '../state/store.ts';

const REACH: Partial<Record<Source['scope'], string>> = {
  local: 'This project, only you',
  project: 'This project',
  user: 'All your projects',
  managed: 'Set by an administrator',
  plugin: 'From a plugin',
};

function describe(file: string, { scopes, servers, tools, problems }: Inventory): string {
  const choice = scopes.find((scope) => scope.file === file);
  const defined = servers.filter(({ source }) => source.file === file);
  const off = tools.filter(({ offBy }) => offBy?.file === file);
  const troubles = problems.filter((problem) => problem.file === file && problem.kind !== 'notice');
  const sources = [choice, ...defined.map(({ source }) => source), ...off.map(({ offBy }) => offBy)];
  const facts = [
    ...new Set(sources.map((source) => source && REACH[source.scope])),
    choice?.reachesTeam && 'reaches the team',
    defined.length > 0 && plural(defined.length, 'server'),
    off.length > 0 && `${plural(off.length, 'tool')} off`,
    troubles.length > 0 && plural(troubles.length, 'problem'),
  ];
  return facts.filter(Boolean).join(' · ') || 'Defines no server, and switches no tool off';
}

function FileLine({ file, inventory }: { file: string; inventory: Inventory }): ReactNode {
  const name = useShortPath()(file);
  return (
    <li className="row wrapping" aria-label={name}>
      <div className="titled">
        <code>{name}</code>
        <span>{describe(file, inventory)}</span>
      </div>
      <div className="shortcuts row wrapping">
        <Button look="small" aria-label={`Show in folder: ${name}`} onClick={() => showInFolder(file)}>
          Show in folder
        </Button>
        <Button look="small" aria-label={`Open in editor: ${name}`} onClick={() => openInEditor(file)}>
          Open in editor
        </Button>
      </div>
    </li>
  );
}

export function ConfigFilesDialog({ files }: { files: readonly string[] }): ReactNode {
  const inventory = useInventory();
  return (
    <Modal
      wide
      title="Config files"
      description={`What Tare has read for ${inventory.client.title} in this project. An edit shows here as soon as you save it.`}
      onClose={closeDialog}
    >
      {files.length === 0 ? (
        <p className="card nothing">{inventory.client.title} has no config file here yet.</p>
      ) : (
        <ul className="card config-files divided">
          {files.map((file) => (
            <FileLine key={file} file={file} inventory={inventory} />
          ))}
        </ul>
      )}
    </Modal>
  );
}
