import os from 'node:os';
import path from 'node:path';
import { systemCodeOf } from '../errors.ts';
import { findProgram, type Machine, startProgram } from './programs.ts';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a program on this terminal and passes signals on to it. Gives its exit status as a shell would. */
export async function runAttached(command: string, args: string[], cwd: string, machine: Machine): Promise<number> {
  const child = startProgram(command, args, machine, { cwd, stdio: 'inherit' });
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
export async function outputOf(command: string, args: string[], machine: Machine, timeoutMs: number): Promise<string> {
  const signal = AbortSignal.timeout(timeoutMs);
  const missing = new Error(`${command} is not installed`);
  if (command === path.basename(command) && !findProgram(command, machine)) throw missing;
  const child = startProgram(command, args, machine, {
    signal,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      printed[stream] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => {
      if (signal.aborted) reject(new Error(`it did not finish within ${timeoutMs / 1000} s`));
      else reject(systemCodeOf(error) === 'ENOENT' ? missing : error);
    });
    child.once('close', (status) => {
      if (status === 0) resolve(printed.stdout);
      else reject(new Error(printed.stderr.trim().split('\n')[0] || `it ended with status ${status}`));
    });
  });
}
