// The lock lies in Tare's own folder, so instances with different folders stay apart.
import path from 'node:path';
import { app } from 'electron';
import type { Command } from '../../shared/ipc.ts';
import type { Environment } from '../base/environment.ts';
import { messageOf } from '../base/errors.ts';
import { resolveFolder } from '../base/resolve-folder.ts';
import { isWritable } from '../base/writable.ts';
import { given, parseTargetFlags } from '../engine/read/choices.ts';

/** Sent whole, because Chromium reorders the arguments that it passes on. */
interface LaterStart {
  argv: string[];
  cwd: string;
}

/** False if Tare is open already, and has been handed this launch. */
export function claimInstance({ cwd }: Environment): boolean {
  const launch: LaterStart = { argv: process.argv, cwd };
  // A lock that cannot be written would pass for one that is taken.
  return !isWritable(app.getPath('userData'), { make: true }) || app.requestSingleInstanceLock(launch);
}

function commandFor({ argv, cwd }: LaterStart): Command | null {
  try {
    const { project, demo, ...picks } = given(parseTargetFlags(argv));
    const folder = project === undefined ? {} : { project: resolveFolder(path.resolve(cwd, project)), demo: false };
    const choice = { ...(demo ? { demo } : folder), ...picks };
    return Object.keys(choice).length > 0 ? { kind: 'move', choice: { ...choice, once: true } } : null;
  } catch (error) {
    return { kind: 'error', text: messageOf(error) };
  }
}

/** The command is null for a launch that asks for nothing but the window, as from an icon. */
export function onLaterStart(listener: (command: Command | null) => void): void {
  app.on('second-instance', (_event, _argv, _cwd, launch) => listener(commandFor(launch as LaterStart)));
}
