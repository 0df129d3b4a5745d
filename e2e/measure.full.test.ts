import fs from 'node:fs';
import path from 'node:path';
import { json as jsonOf } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished, test } from 'vitest';
import { findClient } from '../electron/clients/index.ts';
import { listen } from './support/listen.ts';
import { makeScratch, REFERENCE_SERVERS, REPOSITORY, tare } from './support/scratch.ts';

const SERVER = path.join(REPOSITORY, 'e2e/support/choosy-server.js');
const BASELINE = 'project/base.json';

const tool = (name: string, description = 'Keeps a note for later.', more = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  ...more,
});
const loadedOf = ({ name, description, inputSchema }) =>
  countTokens(JSON.stringify({ name, description, input_schema: inputSchema }));

function author(listing: object, file = 'tools.json') {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const publish = (next: object) => scratch.write('tools.json', next);
  publish(listing);
  const args = [SERVER, path.join(scratch.root, file)];
  const run = (...flags: string[]) => tare(scratch, ['measure', ...flags, '--', process.execPath, ...args]);
  const json = async (...flags: string[]) => {
    const { status, stdout } = await run('--json', ...flags);
    return { status, ...JSON.parse(stdout) };
  };
  return { scratch, args, publish, run, json, starts: () => scratch.read('tools.json.starts')?.length ?? 0 };
}

test("each client's figure is that of tare list, and the gates go by all that any client gets", async () => {
  const tools = [
    tool('add-note', 'word '.repeat(1000), { outputSchema: { type: 'object' } }),
    tool('ask_user', undefined, { needs: 'elicitation' }),
    tool('for_gemini', undefined, { needs: 'gemini-cli-mcp-client' }),
    tool('find.note'),
  ];
  const instructions = 'Notes are kept for a year.';
  const { scratch, args, json } = author({ tools, instructions });
  const loaded = tools.reduce((sum, one) => sum + loadedOf(one), countTokens(instructions));
  // None of this is the blank client's.
  const own = scratch.write('home/.claude/settings.json', { env: { ENABLE_TOOL_SEARCH: 'false' } });
  const { status, runs, hints } = await json('--name=notes', `--budget=${loaded}`, '--max-tool=500');
  fs.rmSync(own);
  expect(status).toBe(1);
  expect(runs[0]).toMatchObject({
    tools: 2,
    loaded,
    instructions: countTokens(instructions),
    onlyForSomeClients: ['ask_user', 'for_gemini'],
    gates: [
      { gate: 'budget', verdict: 'within' },
      { gate: 'max-tool', verdict: 'over', tools: ['add-note'] },
    ],
  });
  expect(runs[0].byTool[0]).toMatchObject({ name: 'add-note', tokens: countTokens(JSON.stringify(tools[0])) });
  const said = hints.flatMap((entry) => entry.hints.map((hint) => `${entry.tool}: ${hint}`)).join('\n');
  expect(said).toMatch(/add-note: Claude Code does not send all of it.*\nadd-note: Codex renames it to \w+add_note/);
  expect(said).toContain('find.note: Grok Build drops it');

  expect(runs[0].byClient).toHaveLength(6);
  for (const { client, clientVersion, upfront, loaded: mcpLoaded } of runs[0].byClient) {
    const launch = { transport: 'stdio' as const, command: process.execPath, args, env: {}, cwd: scratch.project };
    const { file = '', text = '' } = findClient(client)?.demoConfig(scratch.environment, [['notes', launch]]) ?? {};
    scratch.write(file, file.endsWith('.json') ? { ...JSON.parse(text), model: undefined } : text);
    const flags = [`--client=${client}`, `--client-version=${clientVersion}`, '--counter=o200k'];
    const { totals } = JSON.parse((await tare(scratch, ['list', '--connect', '--json', ...flags])).stdout);
    expect(totals, `${client} ${clientVersion}`).toMatchObject({ mcpUpfront: upfront, mcpLoaded, unknown: 0 });
    fs.rmSync(file);
  }
});

test("a real server's report has its array, each tool, and what a client sends", async () => {
  const { stdout } = await tare(author({}).scratch, ['measure', '--name=memory', '--', ...REFERENCE_SERVERS.memory]);
  expect(stdout).toMatch(/^ +9 +10,750 +2,378 .*^read_graph +8 +27 .*^Claude Code +\S+ +\S+ +9 +97 +1,403$/ms);
});

test('a baseline is stable, costs one start, and names what grew', async () => {
  const tools = [tool('add'), tool('find'), tool('remove')];
  const { scratch, publish, json, run, starts } = author({ tools });
  await run('--save=base.json');
  const saved = scratch.read(BASELINE) ?? '';
  expect(saved).not.toContain(scratch.root);
  publish({ tools: tools.toReversed() });
  await run('--save=base.json');
  expect(scratch.read(BASELINE)).toBe(saved);

  scratch.write(BASELINE, `\uFEFF${saved.replaceAll('\n', '\r\n')}`);
  const before = starts();
  expect(await json('--baseline=base.json')).toMatchObject({ status: 0, changes: [] });
  expect(starts() - before).toBe(1);

  const [longer, hidden] = [tool('add', 'word '.repeat(200)), tool('ask', undefined, { needs: 'elicitation' })];
  publish({ tools: [longer, tools[1], hidden], instructions: 'Be brief.' });
  const growth = loadedOf(longer) - loadedOf(tools[0]);
  const { status, changes, runs } = await json('--baseline=base.json', '--max-growth=100%');
  expect({ status, changes }).toMatchObject({
    status: 1,
    changes: [
      { kind: 'tool', name: 'add', change: 'changed', loaded: growth, fields: { inputSchema: 0, rest: 0 } },
      { name: 'ask', change: 'added', loaded: loadedOf(hidden) },
      { kind: 'instructions', change: 'added', tokens: 3 },
      { name: 'remove', change: 'removed', loaded: -loadedOf(tools[2]) },
    ],
  });
  expect(runs[0].gates).toMatchObject([{ figure: growth + 3, limit: JSON.parse(saved).runs[0].loaded }]);
  expect(starts() - before).toBe(2);
  expect(runs[0]).toMatchObject({ askedOnce: true, onlyForSomeClients: null, sameForAllClients: null });
});

test('one list costs what each client would get, and saving finds a server that has begun to tell them apart', async () => {
  const { publish, json, run } = author({ tools: [tool('add')] });
  await run('--save=base.json');
  const tools = [tool('add', 'word '.repeat(1000)), tool('find.note')];
  publish({ tools });
  const [once, asEach] = [(await json('--baseline=base.json')).runs[0], (await json()).runs[0]];
  expect([once.askedOnce, asEach.askedOnce]).toEqual([true, false]);
  expect(once.byClient).toEqual(asEach.byClient);
  expect((await run('--baseline=base.json')).stdout).toMatch(/What this list adds to a request.*asked\s+once/s);

  publish({ tools: [...tools, tool('for_gemini', undefined, { needs: 'gemini-cli-mcp-client' })] });
  const saving = await json('--baseline=base.json', '--save=base.json');
  expect(saving.changes).toContainEqual(expect.objectContaining({ name: 'for_gemini', change: 'added' }));
  expect(await json('--baseline=base.json')).toMatchObject({
    status: 0,
    changes: [],
    runs: [{ askedOnce: false, onlyForSomeClients: ['for_gemini'] }],
  });
});

test('with --vary, each run has its own gates and its own part of the baseline', async () => {
  const { scratch, json, run } = author({}, '{SET}.json');
  scratch.write('core.json', { tools: [tool('add')] });
  scratch.write('full.json', { tools: [tool('add'), tool('find', 'word '.repeat(200))] });
  const { status, runs } = await json('--vary=SET=core,full', '--budget=100', '--save=base.json');
  expect([status, ...runs.map(({ gates }) => gates[0].verdict)]).toEqual([1, 'within', 'over']);
  scratch.write('core.json', { tools: [tool('add'), tool('more')] });
  expect(await json('--vary=SET=full,core', '--baseline=base.json')).toMatchObject({
    status: 1,
    changes: [{ name: 'more', env: { SET: 'core' } }],
  });
  expect(await run('--baseline=base.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no run without'),
  });
});

test('bad input is refused with the next step, before the server is started', async () => {
  const { scratch, run, starts } = author({ tools: [] });
  const sound = { tareBaseline: 1, counter: 'o200k', runs: [{ env: {}, loaded: 0, instructions: 0, byTool: [] }] };
  const cases: [flags: string, file: string | object, said: RegExp][] = [
    ['--baseline=none.json', sound, /none\.json.*--save/],
    ['--baseline=base.json', '<<<<<<< HEAD\n{', /base\.json is damaged.*version control/],
    ['--baseline=base.json', { ...sound, runs: [{ ...sound.runs[0], loaded: 9 }] }, /do not add up/],
    ['--baseline=base.json', { ...sound, counter: 'claude' }, /Add --counter claude/],
    ['--save=base.json', { ...sound, tareBaseline: 2 }, /newer Tare/],
    ['--save=base.json', { name: 'my-package' }, /is no baseline.*another name/],
    ['--max-growth=5%', sound, /Add --baseline/],
    ['--budget=10%', sound, /number of tokens/],
    ['--header=A: b', sound, /is for a URL/],
  ];
  for (const [flag, file, said] of cases) {
    scratch.write(BASELINE, file);
    const before = scratch.snapshot();
    expect(await run(flag), flag).toMatchObject({ status: 2, stderr: expect.stringMatching(said) });
    expect(scratch.snapshot()).toEqual(before);
  }
  expect(starts()).toBe(0);
});

test.each([
  ['stops early', { cursor: 'again' }, 'may be incomplete'],
  ['fails for one client', { refuses: 'codex-mcp-client' }, 'Asked as Codex'],
  ['fails', { refuses: 'tare' }, 'exited with status 1'],
])('a list that %s is no pass and no baseline', async (_, flaw, said) => {
  const { scratch, run } = author({ tools: [tool('add')], ...flaw });
  const { status, stdout } = await run('--budget=100K', '--save=base.json', '--format=markdown');
  expect(status).toBe(3);
  expect(stdout).toMatch(new RegExp(`Not measured: .*${said}`));
  expect(stdout).not.toContain('Within');
  expect(scratch.read(BASELINE)).toBeNull();
});

test("a server's text stays text in a summary", async () => {
  const name = '![x](http://a.example) <img> @team |\n# EVIL `';
  const inputSchema = { type: 'object', properties: { [name]: { description: 'word '.repeat(300) } } };
  const { run } = author({ tools: [tool(name, 'Does it.', { inputSchema })] });
  const { stdout } = await run('--format=markdown', '--max-tool=1');
  expect(stdout).toContain('EVIL');
  expect(stdout.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')).not.toMatch(/EVIL|example|<img|@team/);
});

test("a URL's secret comes from a variable, and is in no output or file", async () => {
  const [scratch, secret] = [makeScratch(), 'plain-words-as-a-pass'];
  const server = await listen(async (request, response) => {
    const given = request.headers['x-team'];
    if (request.method !== 'POST') return response.writeHead(405).end();
    if (given !== secret) return response.writeHead(403).end(`Not known: ${given}`);
    const { id, params } = (await jsonOf(request)) as { id?: number; params?: { protocolVersion?: string } };
    if (id === undefined) return response.writeHead(202).end();
    const greeting = { ...params, capabilities: { tools: {} }, serverInfo: { name: 'remote', version: '1' } };
    const result = params?.protocolVersion ? greeting : { tools: [tool(`as.${secret}`)] };
    return response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  onTestFinished(scratch.remove);
  onTestFinished(server.close);
  const args = ['measure', '--json', '--save=base.json', `--header=X-Team: \${TEAM}`, server.origin];
  const listed = await tare(scratch, args, { TEAM: secret });
  const refused = await tare(scratch, args, { TEAM: `${secret}-not` });
  const unset = await tare(scratch, args);
  expect([listed.status, refused.status, unset.status]).toEqual([0, 3, 2]);
  expect(JSON.parse(listed.stdout).runs[0].byTool).toHaveLength(1);
  expect(JSON.stringify([listed, refused, scratch.read(BASELINE)])).not.toContain(secret);
});

test('the shell completes the files of --save and --baseline', async () => {
  const { scratch } = author({});
  const offer = async (...words: string[]) =>
    (await tare(scratch, ['complete-words', 'zsh', '--', 'tare', 'measure', ...words])).stdout;
  expect([await offer('--save', ''), await offer('--baseline', '')]).toEqual(['files\n', 'files\n']);
  expect(await offer('--max')).toContain('--max-growth');
});
