import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { history } from '../../electron/clients/codex/history.ts';
import { makeScratch, REFERENCE_SERVERS } from '../support/scratch.ts';
import { countsOf, lastSessionIn, resultsOf, usageIn } from './reading.ts';
import { startRecorder } from './recorder.ts';

const NOTES = '.agents/skills/read/SKILL.md';
const input = `text(await tools.mcp__m__read_graph({})); await tools.mcp__m__read_graph({}); await tools.exec_command({cmd: "cat ${NOTES}"})`;
const calls = [
  { item: { type: 'custom_tool_call', name: 'exec', input } },
  { item: { type: 'function_call', name: 'exec_command', arguments: '{"cmd":"seq 1000 1999"}' } },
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
  for (const name of ['read', 'named'])
    scratch.write(`project/.agents/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Notes\n---\n`);
  const recorder = startRecorder(scratch);
  onTestFinished(() => recorder.close().then(scratch.remove));
  await recorder.order({ kind: 'codex', project: scratch.project, historyMode, calls, text: '$named' });
  const skills = { 'skill:named': 1, [`skill:${NOTES}`]: 1 };
  const counts = { questions: 1, requests: 3, mcp__m__read_graph: 2, exec: 1, exec_command: 2, ...skills };
  const { here } = await usageIn(scratch, history);
  expect(countsOf(here)).toEqual(counts);
  // A thousand lines of five bytes, or of six as JSON.
  expect((resultsOf(here, 'exec_command')?.largest ?? 0) / 1400).toBeCloseTo(1, 0.5);
  expect(resultsOf(here, 'mcp__m__read_graph')?.count).toBe(2);
  expect(await lastSessionIn(scratch, 'codex')).toMatchObject({ tokens: 1, model: expect.stringMatching(/^gpt/) });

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
