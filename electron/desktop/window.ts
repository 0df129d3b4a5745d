import path from 'node:path';
import { BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { plural } from '../../shared/inventory/format.ts';
import { REQUESTS } from '../../shared/ipc.ts';
import { REQUEST_FLAG } from './messages.ts';
import { lockDown, servePage } from './page.ts';
import { MIN_SIZE, placeOn, type WindowState } from './window-state.ts';

/** The page's own background, so that nothing flashes while it loads or grows. */
const background = (): string => (nativeTheme.shouldUseDarkColors ? '#161719' : '#f7f7f5');

export function createWindow(bundleDir: string, state: WindowState): BrowserWindow {
  const screens = [screen.getPrimaryDisplay(), ...screen.getAllDisplays()].map(({ workArea }) => workArea);
  const window = new BrowserWindow({
    title: 'Tare',
    ...placeOn(screens, state.bounds),
    minWidth: MIN_SIZE.width,
    minHeight: MIN_SIZE.height,
    backgroundColor: background(),
    webPreferences: {
      preload: path.join(bundleDir, 'preload.cjs'),
      additionalArguments: Object.keys(REQUESTS).map((name) => REQUEST_FLAG + name),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      // Keeps the page's compiled code from its first run on.
      v8CacheOptions: 'bypassHeatCheck',
      zoomFactor: state.zoom,
    },
  });
  if (state.maximized) window.maximize();
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()));
  servePage(window.webContents.session, path.join(bundleDir, 'renderer'));
  lockDown(window.webContents);
  return window;
}

/** Reports the place to which the window returns when it is no longer maximized. */
export function followPlace(
  window: BrowserWindow,
  listener: (place: Pick<WindowState, 'bounds' | 'maximized'>) => void,
): void {
  window.on('close', () => listener({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }));
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

/** A draft is kept, so this asks only where part of it cannot be. */
export function askBeforeClosing(window: BrowserWindow, unkept: () => number): void {
  let asking = false;
  window.on('close', async (event) => {
    if (unkept() === 0) return;
    event.preventDefault();
    if (asking) return;
    asking = true;
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `Close Tare, though ${plural(unkept(), 'change')} cannot be kept whole?`,
      detail:
        'Tare keeps a draft in its own folder, where that can be written, and without the secrets that you typed.',
      buttons: ['Keep editing', 'Close anyway'],
      defaultId: 0,
      cancelId: 0,
    });
    asking = false;
    if (response === 1) window.destroy();
  });
}
