import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { type Script, startMockModel } from '../../electron/clients/kit/verify/mock-model.ts';
import { binaryOf } from '../clients/harness/programs.ts';

export interface Thread extends Pick<Script, 'calls'> {
  project: string;
  historyMode: 'legacy' | 'paginated';
  text?: string;
}

/** One turn and then a fork, through the server that Codex's editor extensions use, and that lets them pick the mode. */
export async function playThread(thread: Thread, env: Record<string, string>): Promise<void> {
  const { project, historyMode, calls, text = 'hi' } = thread;
  const mock = await startMockModel({ calls });
  const provider = `model_providers.mock={name="mock",base_url="${mock.url}/v1"}`;
  const child = spawn(binaryOf('codex'), ['app-server', '-c', 'model_provider="mock"', '-c', provider], {
    cwd: project,
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const ask = (id: string, params: object): boolean =>
    child.stdin.write(`${JSON.stringify({ id, method: id, params })}\n`);
  ask('initialize', { clientInfo: { name: 'test', version: '1' }, capabilities: { experimentalApi: true } });
  for await (const line of createInterface(child.stdout)) {
    const { id, method, params, result, error } = JSON.parse(line);
    if (error) throw new Error(line);
    if (id === 'initialize') ask('thread/start', { historyMode, cwd: project });
    if (id === 'thread/start') ask('turn/start', { threadId: result.thread.id, input: [{ type: 'text', text }] });
    if (method === 'turn/completed') ask('thread/fork', { threadId: params.threadId });
    if (id === 'thread/fork') break;
  }
  child.stdin.end();
  child.stdout.resume();
  await once(child, 'close');
  mock.close();
}
