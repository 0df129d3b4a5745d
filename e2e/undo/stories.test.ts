import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createSession } from '../../electron/desktop/session/session.ts';
import { add, ruleChange, SECRETS } from '../support/drafts.ts';
import { newPerson, TOOLS } from '../support/people.ts';
import { tare } from '../support/scratch.ts';
import { flagsFor, off, on, PROGRAMS, type Program } from '../support/workbench.ts';

async function person(program: Program = 'claude-code') {
  const { scratch, bench } = newPerson(program);
  onTestFinished(scratch.remove);
  await bench.apply([add('s', 'user')]);
  await bench.listed(TOOLS);
  /** Applies each draft, and gives the ids of their entries. */
  const made = async (...drafts) => {
    for (const changes of drafts) expect((await bench.apply(changes, undefined, ['loosen'])).refusals).toEqual([]);
    const { entries } = bench.engine.journal.read();
    return entries.slice(-drafts.length).map(({ id }) => id);
  };
  return { scratch, bench, made, first: scratch.snapshot() };
}

const set = (name, autonomy) => ruleChange([{ server: 's', name }, autonomy]);
const move = { kind: 'entry', action: 'change', name: 'new', was: 'user', scope: 'project', fields: [] };

describe.each(['claude-code', 'codex', 'opencode-1'] as const)('%s', (program) => {
  test.each([
    ['two off, one back on', [off('s', 'read'), off('s', 'write')], [on('s', 'read')]],
    ['added, then moved', [add('new', 'user')], [move]],
    ['added, then a tool off', [add('new', 'user')], [off('new', 'read')]],
    ['off, on, off', [off('s', 'read')], [on('s', 'read')], [off('s', 'read')]],
    [
      'Runs or Asks, and back',
      ...(program === 'opencode-1' ? ['asks', 'runs'] : ['runs', 'asks']).map((to) => [set('read', to)]),
    ],
  ])('%s: the oldest names the order, in which the first bytes come back', async (_story, ...drafts) => {
    const { scratch, bench, made, first } = await person(program);
    const [oldest, ...later] = await made(...drafts);
    await expect(bench.undo(oldest)).rejects.toThrow(new RegExp(`${later.toReversed().join('.*')}.* in the way`));
    const last = scratch.snapshot();
    for (const _ of drafts) await bench.undo();
    expect(scratch.snapshot()).toEqual(first);
    await expect(bench.redo(later.at(-1))).rejects.toThrow(/builds on .* Redo/);
    for (const _ of drafts) await bench.redo();
    expect(scratch.snapshot()).toEqual(last);
  });

  test('what is independent undoes and redoes beneath later changes and an edit by hand', async () => {
    const { scratch, bench, made } = await person(program);
    const ids = await made([add('new', 'user', SECRETS[0])], [off('s', 'read')], [off('s', 'write')]);
    const paths = bench.engine.journal.read().entries.flatMap(({ files }) => files.map(({ path }) => path));
    for (const file of new Set(paths)) scratch.write(file, `${scratch.read(file)}\n`);
    const state = async () => [(await bench.inventory()).servers.length, (await bench.denied()).length];
    for (const id of ids.slice(0, 2)) await bench.undo(id);
    expect([await state(), (await bench.tool('s', 'write'))?.enabled]).toEqual([[1, 1], false]);
    for (const id of ids.slice(0, 2)) await bench.redo(id);
    expect(await state()).toEqual([2, 2]);
  });
});

test('a redo does not overrule a change that was made since, and passes the gate', async () => {
  const { scratch, bench, made } = await person('opencode-1');
  const [first] = await made([off('s', 'read')]);
  await bench.undo();
  const [since] = await made([set('read', 'asks')]);
  await expect(bench.redo()).rejects.toThrow('nothing to redo');
  await expect(bench.redo(first)).rejects.toThrow(since);

  await bench.apply([{ kind: 'new-tools', name: 's', enabled: false }], 'user');
  await bench.apply([{ kind: 'new-tools', name: 's', enabled: true }], 'user');
  await bench.undo();
  const file = 'home/.config/opencode/opencode.json';
  const config = JSON.parse(scratch.read(file));
  scratch.write(file, { ...config, mcp: { ...config.mcp, s_work: config.mcp.s } });
  await bench.listed(TOOLS);
  await expect(bench.redo()).rejects.toThrow(/Cannot redo: This would also change s_work_/);
});

test('a change that an edit by hand keeps from being undone blocks no older one', async () => {
  const { scratch, bench, made } = await person('opencode-1');
  const [older] = await made([off('s', 'read')], [set('write', 'asks')]);
  const file = 'project/opencode.json';
  scratch.write(file, scratch.read(file).replace('"ask"', '"deny"'));
  await expect(bench.undo()).rejects.toThrow(/Cannot undo: .*opencode\.json/);
  await bench.undo(older);
  expect(await bench.denied()).toEqual(['s_write']);
});

test('nothing makes a project again that is gone', async () => {
  const { scratch, bench, made } = await person();
  const [kept, undone] = await made([off('s', 'read')], [off('s', 'write')]);
  await bench.undo();
  fs.renameSync(scratch.project, `${scratch.project}-renamed`);
  for (const attempt of [
    () => bench.undo(kept),
    () => bench.redo(undone),
    () => bench.apply([off('s', 'erase')], 'local'),
  ])
    await expect(attempt()).rejects.toThrow(`${scratch.project} is gone`);
  // What was written for all projects needs no folder.
  await bench.undo(bench.engine.journal.read().entries[0].id);
  expect(fs.existsSync(scratch.project)).toBe(false);
});

test('the command line lists, narrows, undoes and redoes, profiles and budgets too', async () => {
  const { scratch, bench, made } = await person();
  const run = (line) => tare(scratch, [...line.split(' '), '--counter=chars:4', ...flagsFor('claude-code')]);
  const [switched] = await made([off('s', 'read')]);
  await run('profile save core');
  await run('profile delete core');
  await run('check --budget 90000 --save');
  const other = scratch.write('other/.keep', '').replace('/.keep', '');
  await run(`off --builtin WebFetch --project ${other}`);

  expect((await run('undo --project .')).stdout).toContain("Undone: Saved the team's budget");
  expect((await run('undo --project .')).stdout).toContain('Undone: Deleted the profile core');
  expect([scratch.read('project/.tare.json'), scratch.read('tare/profiles.json')]).toEqual([
    null,
    expect.stringContaining('core'),
  ]);
  expect(await bench.denied()).toHaveLength(1);
  expect(await tare(scratch, ['undo', '--client=codex'])).toMatchObject({ status: 2 });
  expect(await run(`undo ${switched} --project ${other}`)).toMatchObject({ status: 2 });
  expect(await run(`undo ${switched}`)).toMatchObject({ status: 0 });
  expect((await tare(scratch, ['complete-words', 'zsh', '--', 'tare', 'redo', ''])).stdout).toContain(switched);
  expect((await run('redo')).stdout).toContain('Redone: Switched off read');
  const { entries } = JSON.parse((await run('history --project . --json')).stdout);
  expect(entries.map(({ undone }) => undone)).toEqual([true, true, false, false, false]);
});

describe("the window's engine", () => {
  function sessionOn(scratch) {
    const session = createSession(scratch.environment, { ...PROGRAMS['claude-code'], counter: 'chars:4' }, () => {});
    onTestFinished(() => session.close());
    return session;
  }

  test('a personal budget is undone beneath other settings', async () => {
    const session = sessionOn((await person()).scratch);
    await session.getView();
    const budget = { amount: 9000, unit: 'tokens', total: 'upfront' } as const;
    await session.setPreferences({ budget });
    await session.setPreferences({ budget: { ...budget, amount: 5 } });
    const { lastChange } = await session.setPreferences({ keep: ['x'] });
    await session.undo(lastChange);
    expect((await session.getView()).preferences).toMatchObject({ budget, keep: ['x'] });
    await session.undo((await session.getView()).lastChange);
    expect((await session.getView()).preferences).toMatchObject({ budget: null, keep: ['x'] });
  });

  test('a kept draft is private, holds no typed secret, and cannot be applied without it', async () => {
    const { scratch } = await person();
    const [session, place] = [sessionOn(scratch), { client: 'claude-code', project: scratch.project }];
    const fields = [{ field: 'env.DB_PW', from: '••••', to: 'typed-over', seal: 'ab' }];
    const edit = { kind: 'entry', action: 'change', name: 's', was: 'user', scope: 'user', fields };
    const secretive = [edit, ...SECRETS.map((secret, index) => add(`new${index}`, 'user', secret))];
    const plain = [off('s', 'read'), add('plain', 'user')];
    expect(await session.keepDraft({ place, draft: { changes: [...plain, ...secretive], scope: null } })).toBe(
      secretive.length,
    );
    for (const value of ['typed-over', ...SECRETS.map((secret) => secret.value)])
      expect(scratch.read('tare/drafts.json')).not.toContain(value);
    // Windows has no modes.
    if (process.platform !== 'win32') expect(fs.statSync(`${scratch.root}/tare/drafts.json`).mode & 0o777).toBe(0o600);

    const { changes } = await session.getKeptDraft(place);
    expect(changes.slice(0, 2)).toEqual(plain);
    const { refusals } = await session.review({ draft: { changes, scope: 'local', consents: [] } });
    expect(refusals.map(({ message }) => message)).toEqual(
      secretive.map(() => expect.stringContaining('type it again')),
    );
  });
});
