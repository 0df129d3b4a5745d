import { type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';

/** The usual menus without Reload, which would lose the draft. */
export function setMenu(window: BrowserWindow, platform: NodeJS.Platform): void {
  // Quit closes the window, so that it asks about a draft as the close button does.
  const quit: MenuItemConstructorOptions = {
    label: 'Quit Tare',
    accelerator: 'CmdOrCtrl+Q',
    click: () => window.close(),
  };
  const onMac: MenuItemConstructorOptions[] = [
    { role: 'about' },
    { type: 'separator' },
    { role: 'hide' },
    { role: 'hideOthers' },
    { type: 'separator' },
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { label: 'Tare', submenu: [...(platform === 'darwin' ? onMac : []), { role: 'close' }, quit] },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }],
      },
    ]),
  );
}
