import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { history } from '../../electron/clients/codex/history.ts';
import { makeScratch, REFERENCE_SERVERS } from '../support/scratch.ts';
import { countsOf, usageIn } from './reading.ts';
import { startRecorder } from './recorder.ts';

const input =
  'await tools.mcp__m__read_graph({}); await tools.mcp__m__read_graph({}); await tools.exec_command({cmd: "true"})';
const calls = [
  { item: { type: 'custom_tool_call', name: 'exec', input } },
  { item: { type: 'function_call', name: 'exec_command', arguments: '{"cmd":"true"}' } },
];

/** A Zstandard frame of stored blocks, small enough for lines to span them. */
function framed(bytes: Buffer): Buffer {
  const parts = [Buffer.from('28b52ffd0058', 'hex')];
  for (let at = 0; at < bytes.length; at += 100) {
    const [head, block] = [Buffer.alloc(3), bytes.subarray(at, at + 100)];
    head.writeUIntLE(block.length * 8 + Number(at + 100 >= bytes.length), 0, 3);
    parts.push(head, block);
  }
  return Buffer.concat(parts);
}

test.each(['legacy', 'paginated'])('a %s thread and its fork count once, also when compressed', async (historyMode) => {
  const scratch = makeScratch();
  const [command, ...args] = REFERENCE_SERVERS.memory;
  const config = {
    approval_policy: 'never',
    sandbox_mode: 'danger-full-access',
    mcp_optional_startup_grace_ms: 30_000,
    features: { plugins: false },
    mcp_servers: { m: { command, args, default_tools_approval_mode: 'approve' } },
  };
  scratch.write('home/.codex/config.toml', stringify(config));
  const recorder = startRecorder(scratch);
  onTestFinished(() => recorder.close().then(scratch.remove));
  await recorder.order({ kind: 'codex', project: scratch.project, historyMode, calls });
  const counts = { questions: 1, requests: 3, mcp__m__read_graph: 2, exec: 1, exec_command: 2 };
  expect(countsOf((await usageIn(scratch, history)).here)).toEqual(counts);

  const sessions = path.join(scratch.home, '.codex', 'sessions');
  for (const name of fs.readdirSync(sessions, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.jsonl')) continue;
    const file = path.join(sessions, name);
    scratch.write(`${file}.zst`, framed(fs.readFileSync(file)));
    fs.rmSync(file);
  }
  expect(countsOf((await usageIn(scratch, history)).here)).toEqual(counts);

  const damaged = scratch.write(path.join(sessions, 'rollout-damaged.jsonl.zst'), 'This is no Zstandard frame at all.');
  expect(await usageIn(scratch, history)).toEqual({
    here: null,
    everywhere: null,
    warnings: [expect.stringContaining(damaged)],
  });
});
