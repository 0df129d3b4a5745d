import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, type Program, serverOn, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';

const [USER, PROJECT] = ['home/.config/opencode/opencode.json', 'project/opencode.json'];
const mcp = { s: { type: 'local', command: ['run'] } };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const deny = (resource: string): object => ({ action: 'tool.use', resource, effect: 'deny' });
const allow = (resource: string): object => ({ action: 'tool.use', resource, effect: 'allow' });

function benchOn(user: object, program: Program = 'opencode-2'): Promise<Workbench> {
  scratch.write(USER, { mcp, ...user });
  return new Workbench(scratch, program).listed(['get', 'put']);
}

async function refusedIn(bench: Workbench): Promise<string[]> {
  const { tools } = await bench.inventory();
  return tools.filter(({ autonomy, refusedBy }) => autonomy === 'refused' && refusedBy).map(({ wireName }) => wireName);
}

test.each([
  [[deny('s_put:*')], ['s_put']],
  [[deny('s_put')], []],
  [[deny('s_*'), allow('s_get:*')], ['s_put']],
  [[deny('shell:*')], ['shell']],
  [[deny('shell:git push *')], []],
  [[deny('shell:*'), allow('shell:git *')], []],
  [[deny('shell:*'), allow('read:*'), deny('shell:rm *')], ['shell']],
  [[deny('execute:*'), deny('opencode_models:*')], []],
])('the policies %j refuse %j, and switch nothing off', async (policies, refused) => {
  const bench = await benchOn({ policies });
  expect(await refusedIn(bench)).toEqual(refused);
  expect((await bench.inventory()).tools.filter(({ enabled }) => !enabled)).toEqual([]);
});

test("a project cannot allow what the user's policy refuses, and release 1 knows no policy", async () => {
  scratch.write(PROJECT, { policies: [allow('s_put:*')] });
  const user = { policies: [deny('s_put:*')], plugins: ['-opencode.tool.glob'] };
  expect(await refusedIn(await benchOn(user))).toEqual(['s_put']);
  const older = await benchOn(user, 'opencode-1');
  expect(await refusedIn(older)).toEqual([]);
  expect(await older.tool(null, 'glob')).toMatchObject({ enabled: true });
});

test('a refused tool goes off, and comes back as it was', async () => {
  const bench = await benchOn({ policies: [deny('s_put:*')] });
  const before = scratch.read(USER);
  await bench.apply([off('s', 'put')], 'user');
  expect(await bench.denied()).toEqual(['s_put']);
  await bench.apply([on('s', 'put')], 'user');
  expect(scratch.read(USER)).toBe(before);
});

test.each<[object, Change]>([
  [{ policies: [deny('s_put:*')] }, { kind: 'autonomy', server: 's', name: 'put', autonomy: 'runs' }],
  [{ policies: [deny('s_put:*')], permission: { s_put: 'deny' } }, on('s', 'put')],
  [{ plugins: ['-opencode.tool.glob'] }, on(null, 'glob')],
  [{ plugins: ['-opencode.tool.skill'] }, on(null, 'skill')],
  [{ plugins: ['-opencode.config.mcp'] }, serverOn('s')],
  [{ plugins: ['-opencode.config.agent'] }, off('s', 'put')],
])('under %j, %j is refused with the rule and its file', async (user, change) => {
  const bench = await benchOn(user);
  const before = scratch.read(USER);
  const { refusals } = await bench.apply([change], 'user', ['edit', 'loosen']);
  expect(refusals.map(({ message }) => message)).toEqual([
    expect.stringMatching(/(policies|plugins): .* in \S+opencode\.json is in the way/),
  ]);
  expect(scratch.read(USER)).toBe(before);
});
