import { type ExecFileOptionsWithStringEncoding, execFile, spawnSync } from 'node:child_process';
import type { Environment } from '../environment.ts';
import { findProgram } from './programs.ts';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** The program, or the title that it gave itself. */
  name: string;
}

const PS_ARGUMENTS = ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'comm='];
const PS_DEADLINE_MS = 2000;

const psIn = (environment: Environment): string => findProgram('ps', environment) ?? '/bin/ps';

const psOptions = ({ variables }: Environment): ExecFileOptionsWithStringEncoding => ({
  env: variables,
  encoding: 'utf8',
  timeout: PS_DEADLINE_MS,
  killSignal: 'SIGKILL',
  maxBuffer: 2 ** 24,
});

function familyIn(table: string, leader: number): ProcessRow[] {
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)].map(([, pid, parent, group, name = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    name,
  }));
  const family = new Set(rows.filter(({ group }) => group === leader));
  // A set's loop also visits what is added on the way.
  for (const { pid } of family) for (const row of rows) if (row.parent === pid) family.add(row);
  return [...family];
}

/** The group that `leader` leads and all that descends from it. Empty where there is no `ps`, as on Windows. */
export function familyOf(leader: number, environment: Environment): Promise<ProcessRow[]> {
  if (environment.platform === 'win32') return Promise.resolve([]);
  return new Promise<ProcessRow[]>((resolve) => {
    execFile(psIn(environment), PS_ARGUMENTS, psOptions(environment), (_error, table) =>
      resolve(familyIn(table, leader)),
    );
  }).catch(() => []);
}

/** For use as Tare exits, when nothing can be awaited. */
export const familyOfNow = (leader: number, environment: Environment): ProcessRow[] =>
  familyIn(String(spawnSync(psIn(environment), PS_ARGUMENTS, psOptions(environment)).stdout), leader);
