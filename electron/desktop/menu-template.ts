import path from 'node:path';
import type { MenuItemConstructorOptions as Item } from 'electron';
import { plainLine } from '../../shared/inventory/format.ts';
import type { Command } from '../../shared/ipc.ts';
import { PAGE_IDS, PAGE_TITLES } from '../../shared/pages.ts';
import { REPORT_FILES, REPORT_FORMATS } from '../../shared/report.ts';

/** All that the menu shows. It is built again whenever this changes. */
export interface MenuFacts {
  recentProjects: string[];
  demo: boolean;
  hasInventory: boolean;
  hasServers: boolean;
  hasDraft: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

export interface MenuActions {
  send(command: Command): void;
  zoom(step: -1 | 0 | 1): void;
  /** Closes the window, so that it asks about a typed secret as the close button does. */
  quit(): void;
  /** Null where there is no command to install. */
  installCommand: (() => void) | null;
}

const SEPARATOR: Item = { type: 'separator' };

/** The usual menus of each system, without Reload, which would lose what is typed. "&" marks the key that goes with Alt. */
export function menuTemplate(platform: NodeJS.Platform, facts: MenuFacts, actions: MenuActions): Item[] {
  const { send, zoom, installCommand } = actions;
  const onMac = platform === 'darwin';
  const item = (label: string, command: Command, accelerator?: string, enabled = true): Item => ({
    label,
    accelerator,
    enabled,
    click: () => send(command),
  });

  const recent = facts.recentProjects.map((project) => {
    const label = plainLine(`${path.basename(project) || project} – ${path.dirname(project)}`).replaceAll('&', '&&');
    return item(label, { kind: 'move', choice: { project, demo: false } });
  });
  const about: Item = { role: 'about', label: 'About Tare' };
  const install: Item[] = installCommand ? [{ label: 'Install the "tare" Command…', click: installCommand }] : [];
  const quit: Item = {
    label: { darwin: 'Quit Tare', win32: 'E&xit' }[platform as string] ?? '&Quit',
    accelerator: 'CmdOrCtrl+Q',
    click: actions.quit,
  };

  const file: Item[] = [
    item('&Open Folder…', { kind: 'open-folder' }, 'CmdOrCtrl+O'),
    { label: 'Open &Recent', enabled: recent.length > 0, submenu: recent },
    item(facts.demo ? 'Leave the &Demo' : 'Try the &Demo', { kind: 'move', choice: { demo: !facts.demo } }),
    SEPARATOR,
    item('Config &Files…', { kind: 'config-files' }, 'CmdOrCtrl+Shift+O', facts.hasInventory),
    ...REPORT_FORMATS.map((format, index) =>
      item(
        `Export as &${REPORT_FILES[format].title}…`,
        { kind: 'export', format },
        index === 0 ? 'CmdOrCtrl+Shift+E' : undefined,
        facts.hasInventory,
      ),
    ),
    SEPARATOR,
    { role: 'close' },
    ...(onMac ? [] : [quit]),
  ];
  const edit: Item[] = [
    { role: 'undo' },
    { role: 'redo' },
    SEPARATOR,
    // No shortcut: a key that is meant for typed text must never write a config.
    item('Undo &Last Change', { kind: 'undo' }, undefined, facts.canUndo),
    item('Redo C&hange', { kind: 'redo' }, undefined, facts.canRedo),
    SEPARATOR,
    { role: 'cut' },
    { role: 'copy' },
    { role: 'paste' },
    { role: 'selectAll' },
    SEPARATOR,
    item('&Find a Tool', { kind: 'search' }, 'CmdOrCtrl+F', facts.hasInventory),
  ];
  const view: Item[] = [
    ...PAGE_IDS.map((page, index) =>
      item(
        PAGE_TITLES[page].replaceAll('&', '&&'),
        { kind: 'page', page },
        `CmdOrCtrl+${index + 1}`,
        facts.hasInventory || page === 'history',
      ),
    ),
    SEPARATOR,
    { label: '&Actual Size', accelerator: 'CmdOrCtrl+0', click: () => zoom(0) },
    { label: 'Zoom &In', accelerator: 'CmdOrCtrl+Plus', click: () => zoom(1) },
    // On many keyboards, the plus needs Shift.
    { label: 'Zoom In', accelerator: 'CmdOrCtrl+=', visible: false, click: () => zoom(1) },
    { label: 'Zoom &Out', accelerator: 'CmdOrCtrl+-', click: () => zoom(-1) },
    SEPARATOR,
    { role: 'togglefullscreen' },
  ];
  const tools: Item[] = [
    item('&Connect All', { kind: 'connect' }, 'CmdOrCtrl+K', facts.hasServers),
    item('&Review Changes…', { kind: 'review' }, 'CmdOrCtrl+S', facts.hasInventory && facts.hasDraft),
  ];
  const common: Item[] = [
    { label: '&File', submenu: file },
    { label: '&Edit', submenu: edit },
    { label: '&View', submenu: view },
    { label: '&Tools', submenu: tools },
  ];
  if (!onMac) return [...common, { label: '&Help', submenu: [...install, about] }];

  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }];
  const own: Item[] = [about, ...install, SEPARATOR, { role: 'services' }, SEPARATOR, ...hiding, SEPARATOR, quit];
  return [{ label: 'Tare', submenu: own }, ...common, { role: 'windowMenu' }];
}
