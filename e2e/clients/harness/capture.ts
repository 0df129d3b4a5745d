import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Job } from './inside.ts';
import { binaryOf, type Program } from './programs.ts';
import { readRequest, type Sent } from './request.ts';
import { type Launch, type Outcome, PATIENCE_MS } from './run.ts';

export interface CaptureOptions extends Pick<Launch, 'project' | 'model' | 'wire'> {
  program: Program;
  /** A scratch folder: clients write to their home, and rewrite their config. */
  home: string;
  /** What the client finds in /etc. */
  system: string;
  env?: Record<string, string>;
}

/** The client ended without asking the model anything. */
export class NoRequestError extends Error {
  readonly output: string;

  constructor(program: Program, output: string) {
    super(`${program} sent no request. It printed:\n${output}`);
    this.output = output;
  }
}

const HERE = path.dirname(fileURLToPath(import.meta.url));
const PATH = `${path.dirname(process.execPath)}:/usr/bin:/bin`;

/** Prompts name the temporary folder, so it stays the same from one run in a home to the next. */
export const temporaryFolderOf = (home: string): string => path.join(home, 'tmp');

function makeEtc(etc: string, { home, system }: CaptureOptions): void {
  fs.mkdirSync(etc);
  fs.writeFileSync(path.join(etc, 'hosts'), '127.0.0.1 localhost\n');
  fs.writeFileSync(path.join(etc, 'passwd'), `root:x:0:0::${home}:/bin/sh\n`);
  fs.cpSync(system, etc, { recursive: true });
}

async function runIsolated(job: Job, etc: string): Promise<void> {
  const args = [
    ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
    ...['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'],
    ...['sh', '-c', 'ip link set lo up && mount --bind "$0" /etc && exec "$@"', etc],
    ...[process.execPath, '--import', 'tsx', 'inside.ts'],
  ];
  const env = { PATH: `${PATH}:/usr/sbin:/sbin`, TMPDIR: os.tmpdir() };
  const running = promisify(execFile)('unshare', args, {
    cwd: HERE,
    env,
    timeout: (2 + job.projects.length) * PATIENCE_MS,
    killSignal: 'SIGKILL',
  });
  // If the namespaces cannot be made, nothing reads the job; the exit status tells why.
  running.child.stdin?.on('error', () => {}).end(JSON.stringify(job));
  try {
    await running;
  } catch (cause) {
    const needs = 'It needs Linux with unshare and ip, and either root or unprivileged user namespaces.';
    throw new Error(`Could not run ${job.program} in isolation. ${needs}\n${cause}`, { cause });
  }
}

/**
 * Prompts a real client in each project folder, against the mock model and with no network but
 * loopback. One OpenCode process serves them all.
 */
export async function captureEach(options: CaptureOptions, projects: string[]): Promise<(Sent | NoRequestError)[]> {
  const { program, home, project, model, wire } = options;
  const env = { HOME: home, PATH, SHELL: '/bin/bash', TMPDIR: temporaryFolderOf(home), ...options.env };
  const launch = { binary: binaryOf(program), project, env, model, wire };
  fs.mkdirSync(env.TMPDIR, { recursive: true });

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tare-capture-'));
  const [etc, report] = [path.join(folder, 'etc'), path.join(folder, 'outcomes.json')];
  try {
    makeEtc(etc, options);
    await runIsolated({ program, launch, projects, report }, etc);
    const outcomes: Outcome[] = JSON.parse(fs.readFileSync(report, 'utf8'));
    return outcomes.map(({ request, output }) =>
      request ? readRequest(request) : new NoRequestError(program, output),
    );
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The first request of a real client in one project. */
export async function capture(options: CaptureOptions): Promise<Sent> {
  const [sent] = await captureEach(options, [options.project]);
  if (!sent || sent instanceof NoRequestError) throw sent;
  return sent;
}
