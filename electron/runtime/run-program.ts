import { execFile, spawn } from 'node:child_process';
import os from 'node:os';
import type { Variables } from '../environment.ts';
import { systemCodeOf } from '../errors.ts';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a program on this terminal and passes signals on to it. Gives its exit status as a shell would. */
export function runAttached(command: string, args: string[], cwd: string, variables: Variables): Promise<number> {
  const child = spawn(command, args, { cwd, env: variables, stdio: 'inherit' });
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  return new Promise<number>((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (status, signal) => resolve(signal ? 128 + os.constants.signals[signal] : (status ?? 1)));
  }).finally(() => {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  });
}

/** Gives what a program prints. Fails with a one-line cause if it is missing, fails or overruns. */
export function outputOf(command: string, args: string[], variables: Variables, timeoutMs: number): Promise<string> {
  const options = { env: variables, timeout: timeoutMs, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const;
  return new Promise((resolve, reject) => {
    execFile(command, args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (systemCodeOf(error) === 'ENOENT') reject(new Error(`${command} is not installed`));
      else if (error.killed) reject(new Error(`it did not finish within ${timeoutMs / 1000} s`));
      else reject(new Error(stderr.trim().split('\n')[0] || `it ended with status ${error.code}`));
    }).stdin?.end();
  });
}
