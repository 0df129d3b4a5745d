import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { history } from '../../electron/clients/claude-code/history.ts';
import { DAY_MS } from '../../shared/budget/usage.ts';
import { configure } from '../clients/configure.ts';
import { makeScratch, REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { cacheFileIn, cacheIn, countsOf, usageIn } from './reading.ts';
import { startRecorder } from './recorder.ts';
import { play } from './scripted-model.ts';

const scratch = makeScratch();
const projects = path.join(scratch.home, '.claude', 'projects');
const recorded = path.join(scratch.root, 'recorded');
const [first, fork, elsewhere] = [randomUUID(), randomUUID(), randomUUID()];
const call = (tool, input = {}) => ({ name: `mcp__memory__${tool}`, input });
const read = (options?) => usageIn(scratch, history, options);
const fileOf = (session) => {
  const names = fs.readdirSync(projects, { recursive: true, encoding: 'utf8' });
  return path.join(projects, names.find((name) => name.endsWith(`${session}.jsonl`)) ?? 'missing');
};
const callsElsewhere = async () => countsOf((await read()).everywhere)?.mcp__memory__open_nodes;
/** The real line of the call made in the other project, as a new call. */
const anotherCall = (change = {}) => {
  const lines = fs.readFileSync(fileOf(elsewhere), 'utf8').split('\n');
  const record = JSON.parse(lines.find((line) => /"type":"tool_use".*"type":"assistant"/.test(line)) ?? '');
  Object.assign(record.message.content[0], { id: randomUUID(), ...change });
  return `${JSON.stringify(record)}\n`;
};
let requests: { here: number; everywhere: number };

beforeAll(async () => {
  configure(scratch, 'claude-code', { servers: { memory: REFERENCE_SERVERS.memory } });
  const folders = ['project/below', 'project-two'].map((name) => path.dirname(scratch.write(`${name}/file`, '')));
  const recorder = startRecorder(scratch);
  const ask = (project, prompt, ...args) =>
    recorder.order({ kind: 'claude', project, args: ['-p', prompt, ...args, '--allowedTools', 'mcp__memory'] });
  try {
    const prompt = play([call('search_nodes', { query: 'confidential' })]);
    const agent = { name: 'Agent', input: { description: 'Search', subagent_type: 'general-purpose', prompt } };
    await ask(folders[0], play([call('read_graph'), call('read_graph')], [agent]), '--session-id', first);
    await ask(folders[0], play([call('read_graph')]), '--resume', first, '--fork-session', '--session-id', fork);
    const here = await recorder.order<number>({ kind: 'requests' });
    await ask(folders[1], play([call('open_nodes', { names: [] })]), '--session-id', elsewhere);
    requests = { here, everywhere: await recorder.order({ kind: 'requests' }) };
  } finally {
    await recorder.close();
  }
  fs.renameSync(projects, recorded);
});

beforeEach(() => {
  for (const folder of [projects, scratch.environment.dataDir]) fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(recorded, projects, { recursive: true });
});
afterEach(() => vi.restoreAllMocks());
afterAll(scratch.remove);

test("counts a subagent's calls, and a fork's once, and keeps nothing that was said", async () => {
  const before = scratch.snapshot();
  const report = await read();
  const calls = {
    mcp__memory__read_graph: 3,
    mcp__memory__search_nodes: 1,
    Agent: 1,
    Task: 1,
    'subagent:general-purpose': 1,
  };
  expect(countsOf(report.here)).toEqual({ questions: 2, requests: requests.here, ...calls });
  expect(countsOf(report.everywhere)).toEqual({
    questions: 3,
    requests: requests.everywhere,
    ...calls,
    mcp__memory__open_nodes: 1,
  });
  expect(report.warnings).toEqual([]);
  expect(await read()).toEqual(report);
  expect(scratch.snapshot()).toEqual(before);
  expect(cacheIn(scratch)).toContain('mcp__memory__search_nodes');
  expect(cacheIn(scratch)).not.toMatch(/confidential|play |toolu_|msg_/);
});

test('follows CLAUDE_CONFIG_DIR, and knows nothing where there is no history', async () => {
  const { here } = await read();
  fs.mkdirSync(path.join(scratch.root, 'moved'));
  fs.renameSync(projects, path.join(scratch.root, 'moved', 'projects'));
  expect(await read()).toEqual({ here: null, everywhere: null, warnings: [] });
  expect((await read({ variables: { CLAUDE_CONFIG_DIR: '../moved' } })).here).toEqual(here);
});

test('covers the days since the oldest record, and opens no file from before the period', async () => {
  const later = (days, options = {}) => read({ now: Date.now() + days * DAY_MS, ...options });
  const opened = vi.spyOn(fs, 'openSync');
  expect((await later(31)).here).toBeNull();
  expect(opened.mock.calls.filter(([file]) => String(file).endsWith('.jsonl'))).toEqual([]);
  expect((await later(31, { days: 90 })).here).toMatchObject({ days: 90, coveredDays: 32, questions: 2 });
  expect((await later(8, { days: 7 })).here).toBeNull();
});

test('reads only what was appended, and a torn line once it is whole', async () => {
  const line = anotherCall();
  expect(await callsElsewhere()).toBe(1);
  fs.appendFileSync(fileOf(elsewhere), line.slice(0, 500));
  expect(await callsElsewhere()).toBe(1);
  fs.appendFileSync(fileOf(elsewhere), line.slice(500, -1));
  expect(await callsElsewhere()).toBe(2);
  fs.appendFileSync(fileOf(elsewhere), '\n');
  const reads = vi.spyOn(fs, 'readSync');
  expect(await callsElsewhere()).toBe(2);
  const bytes = reads.mock.results.reduce((sum, { value }) => sum + value, 0);
  expect(bytes).toBeGreaterThan(line.length);
  expect(bytes).toBeLessThan(fs.statSync(fileOf(elsewhere)).size / 2);
});

test('notices files that were rewritten, cut short or deleted', async () => {
  const file = fileOf(elsewhere);
  const [text, line] = [fs.readFileSync(file, 'utf8'), anotherCall()];
  await read();
  fs.writeFileSync(file, text.replaceAll('open_nodes', 'shut_nodes'));
  expect(await callsElsewhere()).toBeUndefined();
  fs.writeFileSync(file, line + text);
  expect(await callsElsewhere()).toBe(2);
  fs.truncateSync(file, line.length);
  expect(await callsElsewhere()).toBe(1);
  fs.rmSync(file);
  expect(await callsElsewhere()).toBeUndefined();
  expect(cacheIn(scratch)).not.toContain(elsewhere);

  fs.rmSync(fileOf(first));
  expect(countsOf((await read()).here)).toMatchObject({ questions: 2, mcp__memory__read_graph: 3 });
});

test('gets past huge and damaged lines, letting other work run', async () => {
  const huge = 'é'.repeat(4_000_000);
  const bulk = `${JSON.stringify({ type: 'api-request-blob', huge })}\n`;
  const lines = [bulk, anotherCall({ input: { huge } }), '{"type":"assistant",\n\nnull\n\0\0\n', anotherCall(), bulk];
  fs.appendFileSync(fileOf(elsewhere), lines.join(''));
  let turned = false;
  setImmediate(() => (turned = true));
  expect(await callsElsewhere()).toBe(3);
  expect(turned).toBe(true);
  fs.appendFileSync(fileOf(elsewhere), anotherCall());
  expect(await callsElsewhere()).toBe(4);
});

test('does without a cache that is damaged or cannot be written, and warns of what it cannot read', async () => {
  const report = await read();
  const cache = cacheFileIn(scratch);
  fs.truncateSync(cache, fs.statSync(cache).size - 8);
  expect(await read()).toEqual(report);
  fs.rmSync(path.dirname(cache), { recursive: true });
  fs.writeFileSync(path.dirname(cache), '');
  expect(await read()).toEqual(report);

  const loop = path.join(path.dirname(fileOf(first)), 'loop.jsonl');
  fs.symlinkSync(loop, loop);
  expect(await read()).toEqual({
    here: null,
    everywhere: null,
    warnings: [expect.stringContaining(`${loop} could not be read (ELOOP`)],
  });
});

test('tare usage puts the calls beside each tool', async () => {
  const usage = async (...args) => {
    const { status, stdout, stderr } = await tare(scratch, ['usage', '--client-version', '2', ...args]);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const toolIn = (report, name) => report.servers[0].tools.find((tool) => tool.name === name);

  const unlisted = JSON.parse(await usage('--json'));
  expect(unlisted.others.map(({ name }) => name)).toEqual(['mcp__memory__read_graph', 'mcp__memory__search_nodes']);
  const text = await usage('--connect');
  expect(text).toContain('covers 1 day and 2 questions');
  expect(text).toContain(`${requests.here / 2} per question`);
  expect(text).toMatch(/read_graph +3 calls, last /);
  expect(text).toMatch(/open_nodes +never called in 1 day/);

  const all = JSON.parse(await usage('--json', '--all-projects', '--days', '7'));
  expect(all).toMatchObject({ client: 'claude-code', days: 7, coveredDays: 1, questions: 3, others: [] });
  expect(toolIn(all, 'open_nodes')).toMatchObject({ calls: 1, lastUsed: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(toolIn(all, 'delete_entities')).toMatchObject({ calls: 0, lastUsed: null });
  expect(all.builtins[0]).toMatchObject({ name: 'Agent', calls: 1 });

  fs.rmSync(projects, { recursive: true });
  expect(await usage()).toMatch(/read_graph +use unknown/);
  const none = JSON.parse(await usage('--json'));
  expect([none.questions, none.requestsPerQuestion, toolIn(none, 'read_graph').calls]).toEqual([null, null, null]);
});
