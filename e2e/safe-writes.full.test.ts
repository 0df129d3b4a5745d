import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, Workbench } from './support/workbench.ts';

const STATE = 'home/.claude.json';
const LOCAL = 'project/.claude/settings.local.json';
const FLAGS = [...flagsFor('claude-code'), '--counter=chars:4'];
/** The server's switch is in one file, and the built-in's in another. */
const TWO_FILES = ['off', 'a', '--builtin', 'WebFetch', ...FLAGS];

let scratch: Scratch;
function reset() {
  fs.rmSync(path.join(scratch.root, 'tare'), { recursive: true, force: true });
  scratch.write(STATE, { mcpServers: { a: { command: 'a' } } });
  scratch.write(LOCAL, { model: 'opus' });
}
beforeEach(() => {
  scratch = makeScratch();
  reset();
});
afterEach(() => scratch.remove());

const interrupted = (how: 'kill' | 'full', at: number) =>
  tare(scratch, TWO_FILES, {
    NODE_OPTIONS: `--require "${path.join(REPOSITORY, 'e2e/support/interrupt.cjs')}"`,
    INTERRUPT_WITH: how,
    INTERRUPT_AT: String(at),
  });

async function nextStart() {
  const bench = new Workbench(scratch, 'claude-code');
  await bench.engine.settle();
  return bench;
}

test.each(['kill', 'full'] as const)(
  '%s at each step of a write leaves both files wholly old or wholly new',
  async (how) => {
    const old = scratch.snapshot();
    await tare(scratch, TWO_FILES);
    const changed = scratch.snapshot();
    expect(Object.keys(old).filter((file) => old[file] !== changed[file])).toEqual([STATE, LOCAL]);

    const outcomes = new Set<string>();
    for (let step = 1; ; step += 1) {
      reset();
      const { status, stderr } = await interrupted(how, step);
      if (!stderr.includes('interrupted')) break;
      const torn = (scratch.read(STATE) === old[STATE]) !== (scratch.read(LOCAL) === old[LOCAL]);
      if (how === 'full') expect(scratch.snapshot(), `step ${step}`).toEqual(status === 0 ? changed : old);

      const bench = await nextStart();
      const landed = scratch.read(STATE) !== old[STATE];
      expect(scratch.snapshot(), `step ${step}`).toEqual(landed ? changed : old);
      expect(bench.engine.journal.read().entries, `step ${step}`).toHaveLength(landed ? 1 : 0);
      if (landed) await bench.undo();
      expect(scratch.snapshot(), `step ${step}`).toEqual(old);
      outcomes.add(torn ? 'torn' : landed ? 'new' : 'old');
    }
    expect([...outcomes].sort()).toEqual(how === 'kill' ? ['new', 'old', 'torn'] : ['new', 'old']);
  },
);

test('an edit made after a kill survives the next start', async () => {
  const old = scratch.read(STATE);
  for (let step = 1; scratch.read(STATE) === old; step += 1) {
    await nextStart();
    reset();
    await interrupted('kill', step);
  }
  scratch.write(LOCAL, { model: 'by hand' });
  expect((await tare(scratch, ['list', ...FLAGS])).status).toBe(0);
  expect([scratch.read(STATE), JSON.parse(scratch.read(LOCAL) ?? '')]).toEqual([old, { model: 'by hand' }]);
});

test("Claude Code's lock is waited for, and what it wrote meanwhile survives", async () => {
  const lock = path.join(scratch.root, `${STATE}.lock`);
  fs.mkdirSync(lock);
  const running = tare(scratch, ['off', 'a', ...FLAGS]);
  while (!scratch.read('tare/pending.json')) await sleep(20);
  await sleep(300);
  expect(scratch.read(STATE)).not.toContain('disabledMcpServers');
  scratch.write(STATE, { mcpServers: { a: { command: 'a' } }, n: 2 });
  fs.rmdirSync(lock);
  expect((await running).status).toBe(0);
  expect(JSON.parse(scratch.read(STATE) ?? '')).toMatchObject({
    n: 2,
    projects: { [scratch.project]: { disabledMcpServers: ['a'] } },
  });
});

test('the second name by which another Tare keeps a file is no hard link to refuse', async () => {
  const file = scratch.write(LOCAL, '{}');
  fs.linkSync(file, path.join(path.dirname(file), '.settings.local.json.tare-other.old'));
  expect(await tare(scratch, ['off', 'a', 't0', ...FLAGS])).toMatchObject({ status: 0 });
});

test('several Tares at once lose nothing, even with folders of their own', async () => {
  fs.rmSync(path.join(scratch.project, '.claude'), { recursive: true });
  const tools = ['t0', 't1', 't2', 't3', 't4', 't5', 't6', 't7'];
  const runs = await Promise.all(
    tools.map((tool, index) =>
      tare(scratch, ['off', 'a', tool, ...FLAGS], { TARE_HOME: path.join(scratch.root, 'tare', `${index % 4}`) }),
    ),
  );
  expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
  expect(JSON.parse(scratch.read(LOCAL) ?? '').permissions.deny.sort()).toEqual(tools.map((tool) => `mcp__a__${tool}`));
  expect(JSON.parse(scratch.read('tare/0/journal.json') ?? '').entries).toHaveLength(2);
});
