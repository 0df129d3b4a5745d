// The life of the main process: its start, and an end that leaves no server behind.
import path from 'node:path';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';
import { app, dialog, Menu } from 'electron';
import { currentEnvironment } from '../base/environment.ts';
import { sentenceOf } from '../base/errors.ts';
import { createEngineRelay } from './engine-relay.ts';
import { claimInstance } from './one-instance.ts';
import { registerPageScheme } from './page.ts';

const bundleDir = path.dirname(fileURLToPath(import.meta.url));
const environment = currentEnvironment({ anywhere: true });
let quitting = false;

async function run(): Promise<void> {
  // First of all, so that the figures are worked out while Electron starts.
  const launch = { environment, askShell: !isatty(0), argv: process.argv, resume: {} };
  const engine = createEngineRelay(path.join(bundleDir, 'engine.cjs'), launch);

  app.on('before-quit', () => {
    quitting = true;
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', async (event) => {
    event.preventDefault();
    // Stopping servers takes a moment, and a launch meanwhile must get a window of its own.
    app.releaseSingleInstanceLock();
    await engine.close();
    app.exit(0);
  });
  registerPageScheme();
  // The page never reaches the network, so Chromium's service for it is not worth a process of its own.
  app.commandLine.appendSwitch('enable-features', 'NetworkServiceInProcess2');
  // Or Electron would build its own first.
  Menu.setApplicationMenu(null);

  const { openDesktop } = await import('./desktop.ts');
  await app.whenReady();
  // Set after Electron is ready, or Chromium's own handlers would replace these.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => quitting || app.quit());
  await openDesktop({ bundleDir, environment, engine, isQuitting: () => quitting });
}

function reportFailure(error: unknown): void {
  if (quitting) return;
  dialog.showErrorBox('Tare could not open its window', sentenceOf(error));
  app.quit();
}

app.setPath('userData', path.join(environment.dataDir, 'window'));
if (claimInstance(environment)) run().catch(reportFailure);
else {
  console.error('Tare is open already, so that window takes over.');
  app.exit(0);
}
