import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../base/environment.ts';
import { superviseGroup } from '../../base/processes/process-groups.ts';
import type { Replay } from '../../clients/kit/verify-adapter.ts';
import { type Job, type Report, reportBeside } from './job.ts';

const TOOLS = '/usr/bin:/bin:/usr/sbin:/sbin';
const KEPT_CHARACTERS = 8000;
const PROBE_DEADLINE_MS = 5000;

export interface Venue {
  environment: Environment;
  /** A scratch folder for the job's own files. */
  folder: string;
  /** A program that calls `playJob` with its last argument. */
  player: Replay;
  /** In namespaces only: a folder that the client finds in place of /etc. */
  system?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** It has no outcomes if the job failed or was cut short. */
export interface Performance extends Report {
  timedOut: boolean;
  /** The end of what was printed. */
  output: string;
}

/** The arguments of `unshare`, up to the command. */
function namespaces(etc?: string): string[] {
  return [
    ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
    ...['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'],
    ...['sh', '-c', `ip link set lo up && ${etc ? 'mount --bind "$0" /etc && ' : ''}exec "$@"`, etc ?? 'sh'],
  ];
}

/** It takes Linux with unshare and ip, and either root or unprivileged user namespaces. */
export async function canIsolate({ platform }: Environment): Promise<boolean> {
  if (platform !== 'linux') return false;
  const options = { env: { PATH: TOOLS }, timeout: PROBE_DEADLINE_MS };
  return new Promise((resolve) => execFile('unshare', [...namespaces(), 'true'], options, (error) => resolve(!error)));
}

function makeEtc(folder: string, system: string, home = '/'): string {
  const etc = path.join(folder, 'etc');
  fs.mkdirSync(etc);
  fs.writeFileSync(path.join(etc, 'hosts'), '127.0.0.1 localhost\n');
  fs.writeFileSync(path.join(etc, 'passwd'), `root:x:0:0::${home}:/bin/sh\n`);
  if (fs.existsSync(system)) fs.cpSync(system, etc, { recursive: true });
  return etc;
}

/** Plays a job in a process of its own, and resolves once that and all it started are gone. */
export async function perform(job: Job, venue: Venue): Promise<Performance> {
  const { environment, folder, player, system, timeoutMs, signal } = venue;
  const file = path.join(folder, 'job.json');
  fs.writeFileSync(file, JSON.stringify(job));
  const args = [...player.args, file];
  const etc = job.isolated && system ? makeEtc(folder, system, job.run.env.HOME) : undefined;
  const child = spawn(
    job.isolated ? 'unshare' : player.command,
    job.isolated ? [...namespaces(etc), player.command, ...args] : args,
    {
      cwd: folder,
      env: { ...job.run.env, ...(job.isolated && { PATH: TOOLS }), ...player.env },
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: environment.platform !== 'win32',
      windowsHide: true,
    },
  );
  const end = superviseGroup(child, environment);
  let output = '';
  const note = (text: string): void => {
    output = (output + text).slice(-KEPT_CHARACTERS);
  };
  child.stderr.setEncoding('utf8').on('data', note);

  const waiting = new AbortController();
  const timedOut = await Promise.race([
    once(child, 'close', { signal }).then(
      () => false,
      (error) => void (signal?.aborted || note(String(error))),
    ),
    sleep(timeoutMs, true, { signal: waiting.signal }).catch(() => false),
  ]);
  waiting.abort();
  await end();
  const report: Report = child.exitCode === 0 ? JSON.parse(fs.readFileSync(reportBeside(file), 'utf8')) : {};
  return { ...report, timedOut: timedOut === true, output };
}
