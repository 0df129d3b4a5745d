import { type ChildProcess, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

/** How long a server has between SIGTERM and SIGKILL. */
const GRACE_MS = 500;
const POLL_MS = 10;
const TASKKILL_DEADLINE_MS = 5000;

/** Sends a signal to a server and all that it started. False once none of them is left. */
type SignalGroup = (signal: NodeJS.Signals | 0) => boolean;

const running = new Set<SignalGroup>();

function posixGroup(pid: number): SignalGroup {
  return (signal) => {
    try {
      return process.kill(-pid, signal);
    } catch {
      return false;
    }
  };
}

/** Windows has neither groups nor a gentle signal: the tree is ended at once, while its root still names it. */
function windowsTree(child: ChildProcess): SignalGroup {
  return () => {
    const options = { stdio: 'ignore', windowsHide: true, timeout: TASKKILL_DEADLINE_MS } as const;
    if (child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], options);
    return false;
  };
}

/** Ends every server at once. Node has no 'exit' event when a signal ends it, so a signal's handler must call this. */
export function killAllServers(): void {
  for (const signalGroup of running) signalGroup('SIGKILL');
  running.clear();
}

process.on('exit', killAllServers);

/** Takes charge of a child that leads its own process group, and gives the function that ends the group. */
export function superviseGroup(child: ChildProcess, platform: NodeJS.Platform): () => Promise<void> {
  if (child.pid === undefined) return async () => {};
  const signalGroup = platform === 'win32' ? windowsTree(child) : posixGroup(child.pid);
  running.add(signalGroup);

  return async () => {
    let alive = running.has(signalGroup) && signalGroup('SIGTERM');
    for (let waited = 0; alive && waited < GRACE_MS; waited += POLL_MS) {
      await sleep(POLL_MS);
      alive = signalGroup(0);
    }
    if (alive) signalGroup('SIGKILL');
    running.delete(signalGroup);
  };
}
