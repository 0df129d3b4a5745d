import './config-file.css';
import type { ReactNode } from 'react';
import { Menu, MenuAction, MenuActions } from '../parts/menu.tsx';
import { openInEditor, showInFolder } from '../state/desktop.ts';
import { useStore } from '../state/store.ts';
import { useShortPath } from './short-paths.ts';

/** A file's name, which offers to open or show it. One that the engine has not read is only named. */
export function ConfigFile({ file, children }: { file: string; children?: ReactNode }): ReactNode {
  const read = useStore((state) => state.view?.readFiles.includes(file) ?? false);
  const shortPath = useShortPath();
  const name = <code>{children ?? shortPath(file)}</code>;
  if (!read) return name;
  const trigger = (
    <button type="button" className="config-file">
      {name}
    </button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <MenuActions>
        <MenuAction onPick={() => openInEditor(file)}>Open in editor</MenuAction>
        <MenuAction onPick={() => showInFolder(file)}>Show in folder</MenuAction>
      </MenuActions>
    </Menu>
  );
}
