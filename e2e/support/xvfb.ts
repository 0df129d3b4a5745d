import { spawn } from 'node:child_process';
import { inherited } from './npm.ts';

/** What a window needs to find this process's display. */
export const DISPLAY = inherited('DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR');

export function startXvfb(): { display: Promise<string>; stop(): void } {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-noreset', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const display = new Promise<string>((resolve, reject) => {
    const fail = (): void => reject(new Error('Xvfb did not start. Install it first.'));
    xvfb.stdout.once('data', (number) => resolve(`:${String(number).trim()}`));
    xvfb.once('error', fail).once('exit', fail);
  });
  return { display, stop: () => xvfb.kill() };
}
