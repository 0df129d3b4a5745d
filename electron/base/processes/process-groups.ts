import { type ChildProcess, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../environment.ts';
import { familyOf, familyOfNow, type ProcessRow } from './process-table.ts';
import { windowsProgram } from './programs.ts';

/** How long a server has after SIGTERM, or on Windows after the end of its input, and how long SIGKILL is given to take effect. */
const GRACE_MS = 500;
const POLL_MS = 10;
const TASKKILL_DEADLINE_MS = 5000;

/** A child and all that it started. */
interface Family {
  /** Resolves once they are gone. They have `patienceMs` to go by themselves once their input has ended. */
  end(patienceMs: number): Promise<void>;
  killNow(): void;
}

const running = new Set<Family>();

async function letFinish(child: ChildProcess, patienceMs: number): Promise<void> {
  child.stdin?.end();
  const until = performance.now() + patienceMs;
  while (child.exitCode === null && child.signalCode === null && performance.now() < until) await sleep(POLL_MS);
}

function posixFamily(child: ChildProcess, leader: number, environment: Environment): Family {
  const groups = new Set([leader]);
  // A descendant may lead a group of its own, as a browser does under Playwright. Only its parent gives it away.
  const note = (rows: ProcessRow[]): void => {
    // As groups, 0 and 1 would mean Tare's own and every process.
    for (const { group } of rows) if (group > 1) groups.add(group);
  };
  const signal = (name: NodeJS.Signals | 0): void => {
    for (const group of groups) {
      try {
        process.kill(-group, name);
      } catch {
        groups.delete(group);
      }
    }
  };
  return {
    async end(patienceMs): Promise<void> {
      note(await familyOf(leader, environment));
      if (patienceMs > 0) await letFinish(child, patienceMs);
      child.stdin?.destroy();
      for (const name of ['SIGTERM', 'SIGKILL'] as const) {
        signal(name);
        for (const until = performance.now() + GRACE_MS; groups.size > 0 && performance.now() < until; ) {
          await sleep(POLL_MS);
          signal(0);
        }
      }
    },
    killNow(): void {
      note(familyOfNow(leader, environment));
      signal('SIGKILL');
    },
  };
}

/** Windows has neither groups nor a gentle signal. The end of the input stands for one, and then the tree is ended. */
function windowsFamily(child: ChildProcess, environment: Environment): Family {
  const killNow = (): void => {
    const options = { stdio: 'ignore', windowsHide: true, timeout: TASKKILL_DEADLINE_MS } as const;
    if (child.exitCode === null)
      spawnSync(windowsProgram('taskkill', environment), ['/pid', String(child.pid), '/t', '/f'], options);
    // A policy may forbid taskkill.
    child.kill();
    child.stdin?.destroy();
  };
  return {
    async end(patienceMs): Promise<void> {
      await letFinish(child, child.stdin ? Math.max(patienceMs, GRACE_MS) : patienceMs);
      killNow();
    },
    killNow,
  };
}

/** Ends every server at once. Node has no 'exit' event when a signal ends it, so a signal's handler must call this. */
export function killAllServers(): void {
  for (const family of running) family.killNow();
  running.clear();
}

process.on('exit', killAllServers);

/**
 * Takes charge of a child that leads its own process group. Gives the function that closes its input,
 * ends it with all that it started, and resolves once they are gone.
 */
export function superviseGroup(child: ChildProcess, environment: Environment): (patienceMs?: number) => Promise<void> {
  if (child.pid === undefined) return async () => {};
  const family =
    environment.platform === 'win32' ? windowsFamily(child, environment) : posixFamily(child, child.pid, environment);
  running.add(family);

  return async (patienceMs = 0) => {
    if (running.has(family)) await family.end(patienceMs);
    running.delete(family);
  };
}
