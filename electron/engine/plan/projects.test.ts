import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, Workbench } from '../../../e2e/support/workbench.ts';

let scratch: Scratch;
let [here, there]: Workbench[] = [];
let project = '';
beforeEach(async () => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'notes' } } });
  project = path.dirname(scratch.write('other/README.md', ''));
  here = await new Workbench(scratch, 'claude-code').listed(['a', 'b', 'c']);
  there = await new Workbench(scratch, 'claude-code', { project }).listed(['a', 'b', 'c']);
});
afterEach(() => scratch.remove());

test('one draft spans projects and scopes, as one write with one undo', async () => {
  const before = scratch.snapshot();
  const review = await here.apply([
    off('notes', 'a'),
    { ...off('notes', 'b'), project, scope: 'project' },
    { ...off('notes', 'c'), scope: 'user' },
  ]);
  expect(review.refusals).toEqual([]);
  expect(await here.denied()).toEqual(['mcp__notes__a', 'mcp__notes__c']);
  expect(await there.denied()).toEqual(['mcp__notes__b', 'mcp__notes__c']);
  expect(scratch.read('other/.claude/settings.json')).toContain('mcp__notes__b');
  expect(here.engine.journal.read().entries).toHaveLength(1);
  await here.undo();
  expect(scratch.snapshot()).toEqual(before);
});

test('two projects edit one file in one plan', async () => {
  const stop = { kind: 'server', name: 'notes', enabled: false } as const;
  expect((await here.apply([stop, { ...stop, project }])).files).toHaveLength(1);
  for (const bench of [here, there]) expect((await bench.inventory()).servers).toMatchObject([{ starts: false }]);
});

test("the gate reads another project's files too", async () => {
  const spec = { transport: 'stdio', command: 'api', args: [], env: [['API_TOKEN', 'hunter2-hunter2']] };
  const { refusals } = await here.apply([
    { kind: 'entry', action: 'add', name: 'api', scope: 'project', project, spec },
  ]);
  expect(refusals).toMatchObject([{ message: expect.stringContaining('.mcp.json') }]);
  expect(scratch.read('other/.mcp.json')).toBeNull();
});

test('a change that a later one takes back is refused, not dropped', async () => {
  const before = scratch.snapshot();
  const on = { ...off('notes', 'a'), enabled: true };
  const { refusals } = await here.apply([on, { ...off('notes', 'a'), project, scope: 'user' }]);
  expect(refusals).toMatchObject([{ changes: [on], message: expect.stringContaining('takes that back') }]);
  expect(scratch.snapshot()).toEqual(before);
});
