// Joins the window, its menu and the engine.
import { app, clipboard } from 'electron';
import type { Command } from '../../shared/ipc.ts';
import type { Environment } from '../base/environment.ts';
import { canOfferCommand, offerCommand, offerCommandOnce } from './command-on-path.ts';
import type { EngineRelay } from './engine-relay.ts';
import { fileOperations } from './file-operations.ts';
import { createMenu } from './menu.ts';
import { COMMAND_CHANNEL, VIEW_CHANNEL } from './messages.ts';
import { onLaterStart } from './one-instance.ts';
import { pageUrl } from './page.ts';
import { answerRequests } from './requests.ts';
import { askBeforeClosing, bringForward, createWindow, followPlace } from './window.ts';
import { readWindowState, type WindowState, writeWindowState, zoomAfter } from './window-state.ts';

interface Desktop {
  bundleDir: string;
  environment: Environment;
  engine: EngineRelay;
  isQuitting(): boolean;
}

export async function openDesktop(desktop: Desktop): Promise<void> {
  const { bundleDir, environment, engine, isQuitting } = desktop;
  let state = readWindowState(environment.dataDir);
  let draftSize = 0;
  let unkeptChanges = 0;

  function remember(change: Partial<WindowState>): void {
    state = { ...state, ...change };
    writeWindowState(environment.dataDir, state);
  }

  function zoom(step: -1 | 0 | 1): void {
    remember({ zoom: zoomAfter(state.zoom, step) });
    page.setZoomFactor(state.zoom);
  }

  /** The page listens only once it has loaded. */
  function send(command: Command): void {
    loaded.then(() => page.send(COMMAND_CHANNEL, command)).catch(() => undefined);
  }

  const showMenu = createMenu(environment.platform, {
    send,
    zoom,
    quit: () => window.close(),
    installCommand: canOfferCommand() ? async () => offerCommand(window, await engine.environment) : null,
  });
  // Before the window, which would otherwise have to make room for the menu bar.
  showMenu(engine.lastView(), draftSize);
  const window = createWindow(bundleDir, state);
  const page = window.webContents;
  const loaded = window.loadURL(pageUrl(state.page));
  app.setAboutPanelOptions({ applicationName: 'Tare', applicationVersion: app.getVersion() });

  engine.onView((view) => {
    if (window.isDestroyed()) return;
    page.send(VIEW_CHANNEL, view);
    showMenu(view, draftSize);
  });
  // By now the preload listens and the page's script has not run, so its first drawing has the figures.
  page.on('did-navigate', () => {
    const view = engine.lastView();
    if (view) page.send(VIEW_CHANNEL, view);
  });
  answerRequests(page, engine, {
    ...fileOperations(window, engine, environment),
    async copyText({ text }): Promise<null> {
      await clipboard.writeText(text);
      return null;
    },
    async rememberPage(shown): Promise<null> {
      remember(shown);
      return null;
    },
    async setDraftSize({ changes, unkept }): Promise<null> {
      draftSize = changes;
      unkeptChanges = unkept;
      showMenu(engine.lastView(), draftSize);
      return null;
    },
  });
  onLaterStart((command) => {
    if (window.isDestroyed()) return;
    bringForward(window);
    if (command) send(command);
  });
  page.on('zoom-changed', (_event, direction) => zoom(direction === 'in' ? 1 : -1));
  followPlace(window, remember);
  // A quit that comes from outside (a signal, logging out, a script) has nobody to answer a question.
  askBeforeClosing(window, () => (isQuitting() ? 0 : unkeptChanges));

  await loaded;
  await offerCommandOnce(window, await engine.environment);
}
