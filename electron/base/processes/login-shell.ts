import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Environment, Variables } from '../environment.ts';
import { superviseGroup } from './process-groups.ts';

/** Set by `tare open`, whose window already has the variables of the terminal. */
export const FROM_TERMINAL = 'TARE_FROM_TERMINAL';

const DEADLINE_MS = 10_000;
const TIDY_DELAY_MS = 1000;
/** More than any system lets an environment hold, with room for a talkative profile. */
const MAX_OUTPUT_LENGTH = 8 * 2 ** 20;

/** Where Tare itself lives and how it runs, and what the shell says only of itself. */
const KEPT = ['HOME', 'TARE_HOME', 'TARE_SYSTEM_DIR', 'ELECTRON_RUN_AS_NODE', 'PWD', 'OLDPWD', 'SHLVL', '_'];

/** Interactive as well as login, because version managers add themselves to .zshrc and .bashrc. */
function startShell(shell: string, marker: string, { home, variables }: Environment): ChildProcess {
  // One command, quoted alike in every shell, so that no hook prints between the markers and the variables.
  const command = `/bin/sh -c 'printf "%s\\000" ${marker}; /usr/bin/env -0 && printf "%s\\000" ${marker}'`;
  const name = path.basename(shell);
  // The C shells take -l only on its own. A dash before their name says the same.
  const isCShell = /^t?csh$/.test(name);
  return spawn(shell, [...(isCShell ? [] : ['-l']), '-i', '-c', command], {
    argv0: isCShell ? `-${name}` : shell,
    cwd: home,
    env: variables,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
}

/** Done at the second marker, not at the shell's exit: a job from the profile may hold its output open. */
function textBetween(marker: string, child: ChildProcess, deadlineMs: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const giveUp = (): void => resolve(undefined);
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      const [, between, after] = output.split(`${marker}\0`);
      if (after === undefined && output.length <= MAX_OUTPUT_LENGTH) return;
      child.stdout?.destroy();
      resolve(after === undefined ? undefined : between);
    });
    child.on('error', giveUp).once('close', giveUp);
    setTimeout(giveUp, deadlineMs).unref();
  });
}

function variablesIn(text: string, before: Variables): Variables {
  const read = text.split('\0').flatMap((entry): [string, string][] => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
  });
  return Object.fromEntries([
    ...read.filter(([name]) => !KEPT.includes(name)),
    ...Object.entries(before).filter(([name]) => KEPT.includes(name)),
  ]);
}

/**
 * An app that is started from an icon lacks the PATH and the keys that a person's profile sets. This gives
 * the environment with the login shell's variables, or as it is if they cannot be had. Never rejects.
 * The variables hold secrets, so nothing here is logged.
 */
export async function withLoginShell(environment: Environment, deadlineMs = DEADLINE_MS): Promise<Environment> {
  const { variables, platform } = environment;
  if (platform === 'win32' || variables[FROM_TERMINAL] || !variables.SHELL) return environment;

  const marker = randomUUID();
  let child: ChildProcess;
  try {
    child = startShell(variables.SHELL, marker, environment);
  } catch {
    return environment;
  }
  const endGroup = superviseGroup(child, environment);
  const text = await textBetween(marker, child, deadlineMs);
  const tidy = (): Promise<unknown> => endGroup().then(() => child.stdout?.destroy());
  if (!text) return tidy().then(() => environment);
  // Finding the profile's jobs takes another program, for which the first figures should not wait.
  setTimeout(tidy, TIDY_DELAY_MS).unref();
  return { ...environment, variables: variablesIn(text, variables) };
}
