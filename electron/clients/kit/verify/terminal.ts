import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type { Environment } from '../../../base/environment.ts';
import { findProgram } from '../../../base/processes/programs.ts';
import type { MockModel } from './mock-model.ts';
import type { Outcome, Run } from './run.ts';

const POLL_MS = 50;

/** A client that asks one of these waits for the answer: where the cursor is, and what kind of terminal this is. */
const ANSWERS = { '\x1b[6n': '\x1b[1;1R', '\x1b[c': '\x1b[?62c' };

/** The person's side of a running session. */
export interface Terminal {
  /** All that the client has drawn so far, without escapes. Spaces may be missing, where it moved the cursor instead. */
  shown(): string;
  type(keys: string): void;
  /** Resolves once the test passes, or the client has ended. */
  until(test: () => boolean): Promise<void>;
}

/** The pseudo-terminal is that of util-linux's `script`. */
export const hasTerminal = (environment: Environment): boolean =>
  environment.platform === 'linux' && findProgram('script', environment) !== undefined;

/** Keys that come closer together are taken for pasted text. */
const KEY_PAUSE_MS = 200;

export async function enter(terminal: Terminal, line: string): Promise<void> {
  for (const keys of [line, '\r']) {
    await sleep(KEY_PAUSE_MS);
    terminal.type(keys);
  }
}

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Runs an interactive session in a pseudo-terminal, and stops it once the mock has played its script.
 * The prompt is among `args`, or `drive` types it.
 */
export async function runInTerminal(
  { binary, project, env, echo, awaited }: Run,
  args: string[],
  mock: MockModel,
  drive?: (terminal: Terminal) => Promise<void>,
): Promise<Outcome> {
  // `script` runs the command with $SHELL, which may be one that quotes otherwise.
  const shell = env.SHELL === undefined ? '-u SHELL' : quoted(`SHELL=${env.SHELL}`);
  const command = `stty cols 150 rows 60; exec env ${shell} ${[binary, ...args].map(quoted).join(' ')}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: project,
    env: { ...env, SHELL: '/bin/sh', TERM: 'xterm-256color' },
  });
  let [drawn, ended] = ['', false];
  const exited = once(child, 'exit')
    .catch((error: Error) => {
      drawn += error.message;
    })
    .finally(() => {
      ended = true;
    });
  const terminal: Terminal = {
    shown: () => stripVTControlCharacters(drawn),
    type: (keys) => void child.stdin?.write(keys),
    async until(test): Promise<void> {
      while (!ended && !test()) await sleep(POLL_MS);
    },
  };
  // The client may end between a question and its answer.
  child.stdin?.on('error', () => {});
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    drawn += text;
    if (echo) process.stderr.write(stripVTControlCharacters(text));
    for (const [question, answer] of Object.entries(ANSWERS)) if (text.includes(question)) terminal.type(answer);
  });

  await drive?.(terminal);
  await terminal.until(mock.isTurnOver);
  if (awaited) await terminal.until(() => terminal.shown().includes(awaited));
  // The client hangs up with its terminal.
  child.kill('SIGKILL');
  await exited;
  return { requests: mock.takeTurn(), output: terminal.shown() };
}
