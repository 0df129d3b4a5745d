import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { HistoryReader } from '../../electron/clients/kit/history/history.ts';
import { history } from '../../electron/clients/opencode/history.ts';
import { configure } from '../clients/configure.ts';
import { makeScratch, REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { cacheIn, countsOf, lastSessionIn, resultsOf, usageIn } from './reading.ts';
import { askUntilOffered, startRecorder } from './recorder.ts';
import { play } from './scripted-model.ts';

const echo = { name: 'my_kit_echo', input: { message: 'confidential' } };
const sum = { name: 'my_kit_get-sum', input: { a: 1, b: 2 } };
const execute = (code) => ({ name: 'execute', input: { code } });
const SUM_IN_CODE = 'await tools.my_kit["get-sum"]({ a: 1, b: 2 });';

test('counts each call once through forks, code mode and the import into OpenCode 2', async () => {
  const scratch = makeScratch();
  const { project } = scratch;
  const variables = { XDG_DATA_HOME: path.join(scratch.root, 'data #1 at 100%') };
  const folder = path.join(variables.XDG_DATA_HOME, 'opencode');
  configure(scratch, 'opencode-1', { servers: { 'my.kit': REFERENCE_SERVERS.everything } });
  const notes = scratch.write('home/.agents/skills/notes/SKILL.md', '---\nname: notes\ndescription: Notes\n---\nNote.');
  const recorder = startRecorder(scratch, variables);
  onTestFinished(() => recorder.close().then(scratch.remove));
  const api = <Value>(route, body?) => recorder.order<Value>({ kind: 'api', project, route, body });
  const requests = () => recorder.order({ kind: 'requests' });

  let sessionsRead: unknown[] = [];
  const watched: HistoryReader = {
    ...history,
    async *parts(search) {
      sessionsRead = [];
      for await (const part of history.parts(search)) {
        const read = (previous) => part.read(previous).finally(() => sessionsRead.push(part.section));
        yield { ...part, read };
      }
    },
  };
  const counts = async () => {
    const { here, warnings } = await usageIn(scratch, watched, { variables });
    expect(warnings).toEqual([]);
    return countsOf(here);
  };
  expect(await counts()).toBeNull();

  await recorder.order({ kind: 'serve', project, program: 'opencode-1' });
  const askOld = (id, text) => api(`/session/${id}/message`, { parts: [{ type: 'text', text }] });
  const old = await api<{ id: string }>('/session', { title: 'Old' });
  const bash = { name: 'bash', input: { command: 'true', description: 'Nothing' } };
  const task = { name: 'task', input: { description: 'Add', subagent_type: 'general', prompt: play([sum]) } };
  await askOld(old.id, play([echo, bash], [task, { name: 'skill', input: { name: 'notes' } }]));
  await api(`/session/${old.id}/command`, { command: 'notes', arguments: '' });
  const oldFork = await api<{ id: string }>(`/session/${old.id}/fork`, {});
  await askOld(oldFork.id, play([echo]));
  // Neither of these is a question, or a call of the model's.
  await api(`/session/${oldFork.id}/summarize`, { providerID: 'mock', modelID: 'mock-1' });
  await api(`/session/${oldFork.id}/shell`, { agent: 'build', command: 'true' });
  const items = { skill: 1, 'skill:notes': 1, [`skill:${notes}`]: 1, 'subagent:general': 1 };
  const calls = { my_kit_echo: 2, 'my_kit_get-sum': 1, bash: 1, shell: 1, task: 1, subagent: 1, ...items };
  const before = { questions: 3, requests: await requests(), ...calls };
  expect(await counts()).toEqual(before);
  const first = await lastSessionIn(scratch, 'opencode-1', variables);
  expect(first).toEqual({ at: expect.any(Number), model: 'mock-1', tokens: 321, unexpected: null });
  await recorder.order({ kind: 'stop' });

  await recorder.order({ kind: 'serve', project, program: 'opencode-2' });
  const ask = async (id, text, skills?) => {
    await api(`/api/session/${id}/prompt`, { text, skills });
    await api(`/api/experimental/session/${id}/wait`, {});
  };
  type Created = { data: { id: string } };
  const { data: session } = await api<Created>('/api/session', { title: 'New', location: { directory: project } });
  const asked = before.questions + (await askUntilOffered(recorder, 'get-sum', () => ask(session.id, 'hi')));
  expect(await counts()).toEqual({ ...before, questions: asked, requests: await requests() });
  expect(sessionsRead).toContain(`session_v2 ${oldFork.id}`);

  const script = execute(
    `await search({ query: "sum" }); ${SUM_IN_CODE} ${SUM_IN_CODE} await tools.opencode.models({});`,
  );
  const prompt = play([execute(`${SUM_IN_CODE} throw new Error("after the call");`)]);
  const subagent = { name: 'subagent', input: { description: 'Add', agent: 'general', prompt } };
  const skill = { name: 'skill', input: { id: 'notes' } };
  await ask(session.id, play([script, { name: 'shell', input: { command: 'true' } }], [subagent, skill]), [
    { id: 'notes' },
  ]);
  const { data: fork } = await api<Created>(`/api/session/${session.id}/fork`, {});
  const more = { 'my_kit_get-sum': 4, execute: 2, opencode_models: 1, bash: 2, shell: 2, task: 2, subagent: 2 };
  Object.assign(more, { skill: 2, 'skill:notes': 3, 'subagent:general': 2 });
  expect(await counts()).toEqual({ ...calls, ...more, questions: asked + 1, requests: await requests() });
  await ask(fork.id, 'hi');
  const after = { ...calls, ...more, questions: asked + 2, requests: await requests() };
  expect(await counts()).toEqual(after);
  expect(sessionsRead).toEqual([`session_v2 ${fork.id}`]);
  const { here } = await usageIn(scratch, history, { variables });
  expect(resultsOf(here, 'my_kit_echo')).toMatchObject({ count: 2 });
  expect(resultsOf(here, 'my_kit_get-sum')).toMatchObject({ count: 4 });
  const second = await lastSessionIn(scratch, 'opencode-2', variables);
  expect(second).toMatchObject({ model: 'mock-1', tokens: 321 });
  expect(second?.at).toBeGreaterThan(first?.at ?? Infinity);
  expect(cacheIn(scratch)).not.toMatch(/confidential|play |toolu_/);

  await recorder.order({ kind: 'stop' });
  const databaseFiles = () => fs.readdirSync(folder).filter((name) => name.startsWith('opencode.db'));
  // It removes its log on leaving, unless a reader still has the database open.
  expect(databaseFiles()).toEqual(['opencode.db']);
  const bytes = fs.readFileSync(path.join(folder, 'opencode.db'));
  fs.rmSync(scratch.environment.dataDir, { recursive: true });
  expect(await counts()).toEqual(after);
  const elsewhere = await usageIn(scratch, history, { variables, project: scratch.home });
  expect([elsewhere.here, countsOf(elsewhere.everywhere)]).toEqual([null, after]);

  const { stdout, stderr } = await tare(scratch, ['usage', '--client-version', '1', '--connect', '--json'], variables);
  expect(stderr).toBe('');
  const { servers, builtins, others } = JSON.parse(stdout);
  expect(servers[0].tools[0]).toMatchObject({ name: 'get-sum', calls: 4 });
  expect(builtins).toContainEqual(expect.objectContaining({ name: 'bash', calls: 2 }));
  expect(others.map(({ name }) => name)).toEqual(['execute', 'opencode_models']);
  expect(databaseFiles()).toEqual(['opencode.db']);
  expect(fs.readFileSync(path.join(folder, 'opencode.db')).equals(bytes)).toBe(true);
});

test('warns of a database that cannot be read', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const file = scratch.write('elsewhere.db', 'This is no database. '.repeat(100));
  expect(await usageIn(scratch, history, { variables: { OPENCODE_DB: file } })).toEqual({
    here: null,
    everywhere: null,
    warnings: [expect.stringContaining(`${file} could not be read (`)],
  });
});
