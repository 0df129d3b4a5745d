import fs from 'node:fs';
import path from 'node:path';
import { app, type BrowserWindow, dialog, type MessageBoxOptions } from 'electron';
import type { Environment } from '../base/environment.ts';
import { messageOf } from '../base/errors.ts';
import { installationOf, isPackaged } from '../base/runtime/installation.ts';
import { packageRoot } from '../base/runtime/package-root.ts';
import { type CommandPlace, commandPlace, mendCommand, writeCommand } from '../base/runtime/path-command.ts';

/** Only the packaged app has a command to offer: npm puts its own on the PATH. */
export const canOfferCommand = (): boolean => isPackaged({ root: packageRoot() });

/** macOS runs an app from a passing place until it has been moved out of its disk image or the downloads. */
const isSettled = ({ platform }: Environment): boolean => platform !== 'darwin' || app.isInApplicationsFolder();

function adviceOn({ file, isOnPath }: CommandPlace, { platform }: Environment): string {
  if (isOnPath) return 'Try "tare --help" in a new terminal.';
  const folder = path.dirname(file);
  const how =
    platform === 'win32'
      ? 'Add it to Path under "Edit environment variables for your account".'
      : `Add this line to your shell's profile:\n\nexport PATH="${folder}:$PATH"`;
  return `${folder} is not on your PATH. ${how}`;
}

/** Asks before it writes. `environment` is the login shell's, since a terminal's PATH is what counts. */
export async function offerCommand(window: BrowserWindow, environment: Environment): Promise<void> {
  const show = async (options: MessageBoxOptions): Promise<number> =>
    (await dialog.showMessageBox(window, { title: 'Tare', noLink: true, ...options })).response;
  const place = commandPlace(environment);

  if (!isSettled(environment)) {
    await show({ message: 'Move Tare to Applications first', detail: 'The command has to know where Tare stays.' });
  } else if (place.holds === 'foreign') {
    const detail = `This app did not write ${place.file}, and leaves it alone. To use the app's command, remove that one and ask again.`;
    await show({ message: 'There is a "tare" command already', detail });
  } else {
    const response = await show({
      type: 'question',
      message: 'Put the "tare" command on your PATH?',
      detail:
        `Tare writes one short script, ${place.file}, which runs this app's command line. It needs no Node. Delete the script to undo this.\n\n${place.isOnPath ? '' : adviceOn(place, environment)}`.trim(),
      buttons: [place.holds === 'own' ? 'Write it again' : 'Install command', 'Not now'],
      cancelId: 1,
    });
    if (response !== 0) return;
    try {
      writeCommand(place.file, installationOf(environment));
      await show({ message: `Tare wrote ${place.file}`, detail: adviceOn(place, environment) });
    } catch (error) {
      await show({ type: 'error', message: 'The command was not installed', detail: messageOf(error) });
    }
  }
}

/** For every start: mends a command that has lost the app, and makes the offer the first time. Never rejects. */
export async function offerCommandOnce(window: BrowserWindow, environment: Environment): Promise<void> {
  if (!canOfferCommand() || !isSettled(environment) || window.isDestroyed()) return;
  try {
    const place = commandPlace(environment);
    mendCommand(place, installationOf(environment));
    const offered = path.join(app.getPath('userData'), 'command-offered');
    if (place.holds !== 'nothing' || fs.existsSync(offered)) return;
    fs.writeFileSync(offered, '');
    await offerCommand(window, environment);
  } catch {
    // Nobody asked for this. The menu makes the same offer, and names any failure.
  }
}
