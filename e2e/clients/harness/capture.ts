import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { environmentOf } from '../../../electron/base/environment.ts';
import { PATIENCE_MS, type Run } from '../../../electron/clients/kit/verify/run.ts';
import { type Job, readTurn, type Turn, verifyAdapterOf } from '../../../electron/features/verify/job.ts';
import { perform } from '../../../electron/features/verify/perform.ts';
import { DEFAULT_SESSION } from '../../../shared/inventory/inventory.ts';
import { nodeArgumentsOf } from '../../support/prebuilt.ts';
import { binaryOf, PROGRAMS, type Program } from './programs.ts';
import { spareInstall, WITHOUT_CATALOG } from './spare.ts';

export interface CaptureOptions
  extends Pick<Run, 'project' | 'model' | 'wire' | 'flags' | 'awaited'>,
    Pick<Job, 'calls'> {
  program: Program;
  /** A scratch folder: clients write to their home, and rewrite their config. */
  home: string;
  /** What the client finds in /etc. */
  system: string;
  env?: Record<string, string>;
  /** A script that starts the program, in its place. */
  binary?: string;
  /** Interactive by default, as in Tare. */
  session?: Run['session'];
  /** Is given what the client printed, or drew in its terminal. */
  onShown?(text: string): void;
}

/** The client ended without asking the model anything. */
export class NoRequestError extends Error {
  readonly output: string;

  constructor(program: Program, output: string) {
    super(`${program} sent no request. It printed:\n${output}`);
    this.output = output;
  }
}

const PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin`;
const PLAYER = {
  command: process.execPath,
  args: nodeArgumentsOf('player'),
  // Where tsx keeps what it has compiled.
  env: { TMPDIR: os.tmpdir() },
};

/** Prompts name the temporary folder, so it stays the same from one run in a home to the next. */
export const temporaryFolderOf = (home: string): string => path.join(home, 'tmp');

/**
 * Prompts a real client in each project folder, against the mock model and with no network but
 * loopback. One OpenCode process serves them all.
 */
export async function captureEach(options: CaptureOptions, projects: string[]): Promise<(Turn | NoRequestError)[]> {
  const { program, home, system, project, model, wire, flags, awaited, calls, session = DEFAULT_SESSION } = options;
  const { client, version } = PROGRAMS[program];
  const env = {
    HOME: home,
    PATH,
    SHELL: '/bin/bash',
    TMPDIR: temporaryFolderOf(home),
    ...WITHOUT_CATALOG,
    ...options.env,
  };
  const run = {
    binary: options.binary ?? binaryOf(program),
    version,
    project,
    session,
    env,
    model,
    wire,
    flags,
    awaited,
  };
  const environment = environmentOf({ home, cwd: project, variables: env, platform: process.platform });
  fs.mkdirSync(env.TMPDIR, { recursive: true });
  spareInstall(program, home);

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tare-capture-'));
  try {
    const { outcomes, timedOut, output } = await perform(
      { client, run, projects, calls, isolated: true },
      { environment, folder, player: PLAYER, system, timeoutMs: (1 + projects.length) * PATIENCE_MS },
    );
    if (!outcomes) {
      const needs = 'It needs Linux with unshare and ip, and either root or unprivileged user namespaces.';
      throw new Error(`${program} ${timedOut ? 'did not end.' : `could not run in isolation. ${needs}`}\n${output}`);
    }
    for (const outcome of outcomes) options.onShown?.(outcome.output);
    const verifyAdapter = verifyAdapterOf(client);
    return outcomes.map((outcome) => readTurn(verifyAdapter, outcome) ?? new NoRequestError(program, outcome.output));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** One turn of a real client in one project. */
export async function capture(options: CaptureOptions): Promise<Turn> {
  const [turn] = await captureEach(options, [options.project]);
  if (!turn || turn instanceof NoRequestError) throw turn;
  return turn;
}
