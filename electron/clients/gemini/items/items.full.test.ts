import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { described, writeGeminiItems } from '../../../../e2e/support/gemini-grok-items.ts';
import { ItemBench } from '../../../../e2e/support/item-bench.ts';
import { makeScratch, type Scratch } from '../../../../e2e/support/scratch.ts';

let scratch: Scratch;
let bench: ItemBench;
beforeEach(() => {
  scratch = makeScratch();
  writeGeminiItems(scratch);
  bench = new ItemBench(scratch, 'gemini');
});
afterEach(() => scratch.remove());

const [USER, PROJECT] = ['home/.gemini/settings.json', 'project/.gemini/settings.json'];
const BUNDLED = ['antigravity-support', 'skill-creator'];

test('it finds what Gemini CLI sends, and no import from outside the repository', async () => {
  scratch.write('project/.gemini/agents/waiting.md', described('waiting'));
  expect(await bench.sent('instructions')).toEqual([
    ...['GEMINI.md', 'extensions/kit/GEMINI.md', 'tmp/project/memory/MEMORY.md'].map((file) => `home/.gemini/${file}`),
    ...['AGENTS.md', 'GEMINI.md', 'docs/a.md', 'docs/b.md'].map((file) => `project/${file}`),
  ]);
  expect(await bench.sent('skill')).toEqual(
    [...BUNDLED, ...'bom broken colon crlf folded notes own saw'.split(' ')].sort(),
  );
  expect(await bench.sent('subagent')).toEqual(
    'cli_help codebase_investigator generalist helper joiner review'.split(' '),
  );
  expect((await bench.item('skill:notes')).source.scope).toBe('project');
  expect((await bench.item('subagent:waiting')).reduced).toBe('not yet acknowledged');
  expect(await bench.problems()).toMatch(/borrowed.md: .*unknown key "color"/);
  expect(await bench.refusal(['instructions:project/docs/b.md'], false)).toMatch(
    /Remove its @ line from project\/docs\/a.md/,
  );
});

test("a folder that is not trusted brings nothing of its own, and a subfolder has the root's context", async () => {
  const inside = new ItemBench(scratch, 'gemini', { project: path.join(scratch.project, 'src') });
  expect(await inside.sent('instructions')).toContain('project/GEMINI.md');
  expect((await inside.item('skill:notes')).source.scope).toBe('user');
  scratch.write('home/.gemini/trustedFolders.json', {});
  expect((await bench.inventory()).items.filter(({ source }) => source?.scope === 'project')).toEqual([]);
});

test('what only a run can show is unknown, and so is what lies past a limit', async () => {
  scratch.write(USER, { tools: { discoveryCommand: 'true' } });
  scratch.write(
    'home/.gemini/agents/far.md',
    '---\nkind: remote\nname: far\nagent_card_url: http://127.0.0.1:1\n---\n',
  );
  fs.truncateSync(path.join(scratch.home, '.gemini/GEMINI.md'), 100 * 1024 * 1024);
  scratch.write('project/docs/b.md', '@./a.md @./code.md '.repeat(600));
  fs.writeFileSync(path.join(scratch.home, '.gemini/extensions/kit/GEMINI.md'), Buffer.alloc(999, 0x89));
  const unknown = [
    'other:discovered-tools',
    'subagent:far',
    'instructions:home/.gemini/GEMINI.md',
    'instructions:project/GEMINI.md',
  ];
  for (const id of unknown) expect((await bench.item(id)).upfront, id).toBeNull();
  expect((await bench.item('instructions:home/.gemini/extensions/kit/GEMINI.md')).upfront).toBeGreaterThan(250);
  expect(await bench.problems()).toMatch(/larger than 2 MB.*more than 1,000 imports/s);
});

test('activate_skill grows with the skills, and excluding it leaves their list', async () => {
  const loader = async () => (await bench.tool(null, 'activate_skill')).tokens;
  const [before, { inTool, upfront }] = [await loader(), await bench.item('skill:own')];
  await bench.set(['skill:own'], false);
  expect(before - (await loader())).toBe(inTool.tokens);
  scratch.write(PROJECT, { tools: { exclude: ['activate_skill', 'invoke_agent'] } });
  expect((await bench.item('skill:own')).upfront).toBe(upfront - inTool.tokens);
  expect(await bench.sent('subagent')).toEqual([]);
});

const EACH = [
  'skill:notes',
  'skill:skill-creator',
  'skill:saw',
  'subagent:review',
  'subagent:generalist',
  'other:folder-tree',
];

test.each([undefined, 'user'] as const)('off and on in the scope %s gives the bytes back', async (scope) => {
  await bench.expectRoundTrip(EACH, scope);
  await bench.expectRoundTrip(['plugin:kit'], scope);
});

test("a person's own switches come on and go off again", async () => {
  scratch.write(USER, { skills: { disabled: ['own'] }, agents: { overrides: { helper: { enabled: false } } } });
  scratch.write('home/.gemini/extensions/extension-enablement.json', { kit: { overrides: [`!${scratch.root}/*`] } });
  await bench.expectRoundTrip(['skill:own', 'subagent:helper'], 'user', true);
  await bench.expectRoundTrip(['plugin:kit'], undefined, true);
});

test("a teammate who pulls the file has the same items off, and an extension's switch stays personal", async () => {
  expect(await bench.refusal(['plugin:kit'], false, 'project')).toMatch(/Use the user scope/);
  expect(await bench.refusal([...EACH, 'plugin:kit'], false)).toBe('');
  expect(scratch.read(PROJECT)).not.toContain(scratch.root);
  fs.rmSync(path.join(scratch.home, '.gemini/extensions/extension-enablement.json'));
  scratch.write(USER, { skills: { disabled: ['OWN'] } });
  const off = (await bench.inventory()).items.filter(({ enabled }) => !enabled).map(({ id }) => id);
  expect(off.sort()).toEqual([...EACH, 'skill:own'].sort());
});

test("an extension's server goes off with it", async () => {
  const mcpServers = { bench: { command: 'true' } };
  scratch.write('home/.gemini/extensions/kit/gemini-extension.json', { name: 'kit', version: '1', mcpServers });
  await bench.listed(['plane']);
  expect((await bench.inventory()).servers).toMatchObject([{ parent: 'plugin:kit' }]);
  await bench.expectRoundTrip(['plugin:kit']);
});
