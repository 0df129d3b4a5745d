import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { PATIENCE_MS } from '../../electron/clients/kit/verify/run.ts';
import { nodeArgumentsOf } from '../support/prebuilt.ts';
import type { Scratch } from '../support/scratch.ts';
import type { Order } from './inside.ts';

/** Real clients that write their histories into a scratch home, with no network but loopback. */
export interface Recorder {
  order<Value>(order: Order): Promise<Value>;
  /** Ends every process in the namespaces. */
  close(): Promise<void>;
}

export function startRecorder(scratch: Scratch, variables: Record<string, string> = {}): Recorder {
  const etc = path.dirname(scratch.write('etc/hosts', '127.0.0.1 localhost\n'));
  scratch.write('etc/passwd', `root:x:0:0::${scratch.home}:/bin/sh\n`);
  const env = { ...scratch.env, SHELL: '/bin/bash', TMPDIR: path.join(scratch.root, 'tmp'), ...variables };
  fs.mkdirSync(env.TMPDIR, { recursive: true });
  const args = [
    ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
    ...['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'],
    ...['sh', '-c', 'ip link set lo up && mount --bind "$0" /etc && exec "$@"', etc],
    ...[process.execPath, ...nodeArgumentsOf('recorder'), JSON.stringify(env)],
  ];
  const child = spawn('unshare', args, {
    cwd: path.dirname(fileURLToPath(import.meta.url)),
    env: { PATH: `${scratch.env.PATH}:/usr/sbin:/sbin`, HOME: scratch.home },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async order(order) {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      const reply = await replies.next();
      if (reply.done) throw new Error('The clients could not be isolated. That needs Linux with unshare and ip.');
      const { value, error } = JSON.parse(reply.value);
      if (error) throw new Error(error);
      return value;
    },
    async close() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}

/**
 * OpenCode 2 starts its servers at the first prompt, and calls one connected a little before it has its tools.
 * Returns how many prompts it took until the model was told of this tool.
 */
export async function askUntilOffered(recorder: Recorder, tool: string, ask: () => Promise<void>): Promise<number> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let prompts = 1; Date.now() < deadline; prompts++) {
    await ask();
    if (await recorder.order({ kind: 'wasSent', text: tool })) return prompts;
    await sleep(500);
  }
  throw new Error(`The model was never told of ${tool}`);
}
