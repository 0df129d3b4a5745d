// A read from a disk that does not answer cannot be given up, and would hold up the whole program. So the first read of
// each folder is made by another process, which can be left behind.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Environment } from '../environment.ts';
import { nodeCommand } from './node-command.ts';

export const PATIENCE_MS = 2000;

/** Prints a line once it has started, and then each folder's number and error code. */
const PROBE = `
const fs = require('fs');
const first = (folder) => fs.promises.readdir(folder).then(() => fs.promises.readFile(folder + '/.git').catch(() => {}));
const folders = JSON.parse(fs.readFileSync(0, 'utf8'));
console.log('');
folders.forEach((folder, at) => first(folder).then(() => console.log(at), ({ code }) => console.log(at, code)));
`;

/** A thread for each folder, up to the most that Node allows, so that those which hang hold up no other. */
const MOST_THREADS = 1024;

/** Null for a folder that can be read, and else the system's error code. One that did not answer in time is left out. */
export function probeFolders(
  folders: readonly string[],
  { platform }: Environment,
): Promise<Map<string, string | null>> {
  const answers = new Map<string, string | null>();
  if (folders.length === 0) return Promise.resolve(answers);
  const { command, args, env } = nodeCommand(['-e', PROBE], platform);
  const child = spawn(command, args, {
    env: { ...env, UV_THREADPOOL_SIZE: String(Math.min(folders.length, MOST_THREADS)) },
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  });
  child.stdin.on('error', () => {}).end(JSON.stringify(folders));
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Map<string, string | null>>((resolve, reject) => {
    child.once('error', reject);
    createInterface(child.stdout)
      .on('close', () => reject(new Error('The look at your projects’ folders ended early. Try again.')))
      .on('line', (line) => {
        const [at, code = null] = line.split(' ');
        const folder = at ? folders[Number(at)] : undefined;
        if (folder !== undefined) answers.set(folder, code);
        if (answers.size === folders.length) resolve(answers);
        // Answers that came while this thread was busy are read before the time is up.
        timer ??= setTimeout(() => setImmediate(() => resolve(new Map(answers))), PATIENCE_MS);
      });
  }).finally(() => {
    clearTimeout(timer);
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.unref();
  });
}
