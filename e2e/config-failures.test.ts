// The ways in which programs like Tare have damaged people's configs.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { environmentOf } from '../electron/base/environment.ts';
import { read } from '../electron/clients/claude-code/setup.ts';
import { siteIn } from '../electron/clients/kit/config/starting.ts';
import { applyDraft } from '../electron/engine/write/apply.ts';
import { reviewDraft } from '../electron/engine/write/review.ts';
import { ConfigFiles } from '../electron/files/config-files.ts';
import { OwnershipList } from '../electron/files/edits/ownership-list.ts';
import { makeScratch, type Scratch } from './support/scratch.ts';
import { off, on, type Program, serverOff, serverOn, Workbench } from './support/workbench.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

describe.each(['claude-code', 'opencode-1', 'opencode-2'] as const)('%s', (program: Program) => {
  const isClaude = program === 'claude-code';
  const SERVERS = isClaude ? 'home/.claude.json' : 'home/.config/opencode/opencode.json';
  const RULES = isClaude ? 'project/.claude/settings.local.json' : 'project/opencode.json';
  const serversOf = (...names: string[]) =>
    isClaude
      ? { mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])) }
      : { mcp: Object.fromEntries(names.map((name) => [name, { type: 'local', command: [name] }])) };
  function open(...names: string[]) {
    scratch.write(SERVERS, serversOf(...names));
    return new Workbench(scratch, program).listed(['t', 'u']);
  }
  const byHand = (file: string, text: string) =>
    scratch.write(file, scratch.read(file)?.replace('{', `{${text},`) ?? '');

  test('half a file is read again, and never taken for an empty one', async () => {
    const bench = await open('a');
    const whole = scratch.read(SERVERS) ?? '';
    const file = path.join(scratch.root, SERVERS);
    for (const part of [whole.slice(0, 25), '']) {
      fs.writeFileSync(file, part);
      setTimeout(() => fs.writeFileSync(file, whole), 150);
      expect(await bench.inventory()).toMatchObject({ problems: [], servers: [{ name: 'a' }] });
    }
    scratch.write(SERVERS, whole.slice(0, 25));
    expect((await bench.inventory()).problems).toMatchObject([{ kind: 'broken', file }]);
  });

  test('an edit between review and apply survives, and stops the apply only if it matters', async () => {
    const bench = await open('a');
    scratch.write(RULES, '{"x": 1}');
    const snapshot = await bench.load();
    const draft = { changes: [off('a', 't')], scope: snapshot.inventory.scopes[0]?.scope ?? 'user', consents: [] };
    const { review } = await reviewDraft(bench.engine, snapshot, draft, bench.engine.journal.read());

    scratch.write(RULES, isClaude ? { permissions: { deny: ['mcp__a'] } } : { permission: { a_t: { 'x*': 'ask' } } });
    const mattering = scratch.snapshot();
    expect(await applyDraft(bench.engine, snapshot.target, draft, review.id)).toMatchObject({
      accepted: false,
      entry: null,
    });
    expect(scratch.snapshot()).toEqual(mattering);

    scratch.write(RULES, '{"x": 1, "n": 2}');
    expect(await applyDraft(bench.engine, snapshot.target, draft, review.id)).toMatchObject({ accepted: true });
    expect(scratch.read(RULES)).toMatch(/^\{"x": 1, "n": 2, "permission.*_t"/);
  });

  test("a hand edit survives on and undo, which take back only Tare's own entry", async () => {
    const bench = await open('a');
    scratch.write(RULES, '{"x": 1}');
    for (const back of [() => bench.apply([on('a', 't')]), () => bench.undo()]) {
      const before = scratch.read(RULES);
      await bench.apply([off('a', 't')]);
      byHand(RULES, '"mine": true');
      await back();
      expect(scratch.read(RULES)).toBe(before?.replace('{', '{"mine": true,'));
    }
  });

  test('an older change is undone beneath a newer one, also in a file that was reformatted', async () => {
    const bench = await open('a');
    await bench.apply([off('a', 't')]);
    await bench.apply([off('a', 'u')]);
    scratch.write(RULES, JSON.stringify(JSON.parse(scratch.read(RULES) ?? '')));
    await bench.undo(bench.engine.journal.read().entries[0]?.id);
    expect(await bench.denied()).toEqual([expect.stringMatching(/_u$/)]);
  });

  test('a byte order mark is read past, kept and mentioned', async () => {
    const bench = await open('a');
    const file = scratch.write(RULES, '\uFEFF{}');
    await bench.apply([off('a', 't')]);
    expect(scratch.read(RULES)).toMatch(/^\uFEFF\{[^\uFEFF]*_t"[^\uFEFF]*$/);
    expect((await bench.inventory()).problems).toEqual([
      { kind: 'notice', file, message: expect.stringContaining('byte order mark') },
    ]);
  });

  test('names keep their own spelling, and two that collapse into one are pointed out', async () => {
    const bench = await open('a-b', 'a_b', 'a.b c');
    await bench.apply([off('a-b', 't')]);
    expect(await bench.denied()).toEqual([expect.stringMatching(/a-b_+t$/)]);
    await bench.apply([serverOff('a.b c')], 'user');
    expect((await bench.inventory()).servers.map(({ name, starts }) => `${name} ${starts}`)).toEqual([
      'a-b true',
      'a_b true',
      'a.b c false',
    ]);

    const colliding = await open('a.b', 'a_b');
    expect((await colliding.inventory()).problems[0]?.message).toContain('"a.b" and "a_b" collapse');
    expect((await colliding.apply([off('a.b', 'u')])).sideEffects).toEqual([off('a_b', 'u')]);
  });

  test('variables are expanded only to connect, and their values are saved nowhere', async () => {
    const remote = { url: 'http://127.0.0.1:9/mcp', headers: { 'X-Key': isClaude ? '${K:-demo}' : '{env:K}' } };
    scratch.write(
      SERVERS,
      isClaude ? { mcpServers: { a: { type: 'http', ...remote } } } : { mcp: { a: { type: 'remote', ...remote } } },
    );
    const echoing = { name: 't', description: 'Uses swordfish', inputSchema: { type: 'object' } };
    const bench = await new Workbench(scratch, program, { variables: { K: 'swordfish' } }).listed([echoing]);
    const { setup, inventory, details } = await bench.load();
    expect(setup.servers[0]?.launch).toMatchObject({ headers: { 'X-Key': 'swordfish' } });
    expect(details.get('["a","t"]')?.json).toContain('Uses swordfish');
    const review = await bench.apply([serverOff('a')], 'user');
    expect(JSON.stringify([inventory, review])).not.toContain('swordfish');
    const written = fs
      .readdirSync(scratch.root, { recursive: true, withFileTypes: true })
      .filter((one) => one.isFile());
    for (const { parentPath, name } of written)
      expect(scratch.read(path.join(parentPath, name))).not.toContain('swordfish');
  });

  test('a file past a limit is refused, with the limit', async () => {
    const bench = await open('a');
    const file = scratch.write(RULES, `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`);
    expect((await bench.apply([off('a', 't')])).refusals[0]?.message).toContain('200 deep');
    fs.truncateSync(file, 256 * 2 ** 20 + 1);
    expect((await bench.apply([off('a', 't')])).refusals[0]?.message).toContain('256 MB');
  });
});

test.each(['opencode-1', 'opencode-2'] as const)(
  '%s: in a .json with comments, only `false` changes',
  async (program) => {
    const text = '{/* keep */"mcp":{"a":{"type":"local","command":["x"],"enabled":false,},}}';
    scratch.write('project/opencode.json', text);
    await new Workbench(scratch, program).apply([serverOn('a')]);
    expect(scratch.read('project/opencode.json')).toBe(text.replace('false', 'true'));
  },
);

test('undo refuses to overwrite a value that a person has changed since', async () => {
  scratch.write('project/opencode.json', '{}');
  const bench = new Workbench(scratch, 'opencode-1');
  await bench.apply([off(null, 'bash')]);
  scratch.write('project/opencode.json', '{"permission":{"bash":"ask"}}');
  await expect(bench.undo()).rejects.toThrow(/opencode\.json, "permission\.bash" has been changed since/);
  expect(scratch.read('project/opencode.json')).toBe('{"permission":{"bash":"ask"}}');
});

test('a huge .claude.json is patched in one span, and the journal keeps only that', async () => {
  const projects = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, index) => [`/p/${index}`, { history: ['x'.repeat(100)] }]),
  );
  const text = JSON.stringify({ mcpServers: { a: { command: 'a' } }, projects });
  scratch.write('home/.claude.json', text);
  const bench = new Workbench(scratch, 'claude-code');
  const { files } = await bench.apply([serverOff('a')]);
  expect(
    JSON.parse(scratch.read('home/.claude.json') ?? '').projects[scratch.project.replaceAll(path.sep, '/')],
  ).toEqual({
    disabledMcpServers: ['a'],
  });
  expect(files[0]?.diff.length).toBeLessThan(2000);
  expect(fs.statSync(bench.engine.journal.file)).toMatchObject({
    mode: 0o100600,
    size: expect.toSatisfy((size) => size < 5000),
  });
  await bench.apply([serverOn('a')]);
  expect(scratch.read('home/.claude.json') === text).toBe(true);
});

test('the journal is capped, and a switch still goes back once its entry is gone', async () => {
  const bench = new Workbench(scratch, 'claude-code');
  const before = scratch.snapshot();
  await bench.apply([off(null, 'Bash')]);
  const state = bench.engine.journal.read();
  const filler = Array.from({ length: 250 }, (_, index) => ({ ...state.entries[0], id: `filler-${index}`, files: [] }));
  scratch.write(bench.engine.journal.file, { ...state, entries: [...state.entries, ...filler] });
  await bench.apply([off(null, 'Edit')]);
  expect(bench.engine.journal.read().entries).toHaveLength(200);
  await bench.apply([on(null, 'Bash'), on(null, 'Edit')]);
  expect(scratch.snapshot()).toEqual(before);
});

test('a new settings.local.json stays out of git', async () => {
  const project = path.dirname(scratch.write('project/apps/[web]/.keep', ''));
  const status = () =>
    execFileSync('git', ['status', '--porcelain', '-uall'], { cwd: scratch.project, env: scratch.env }).toString();
  scratch.write('project/.git/info/exclude', '# mine');
  const [before, untracked] = [scratch.snapshot(), status()];
  const bench = new Workbench(scratch, 'claude-code', { project });
  await bench.apply([off(null, 'Bash')]);
  expect([fs.existsSync(path.join(project, '.claude/settings.local.json')), status()]).toEqual([true, untracked]);
  await bench.apply([off(null, 'Edit')]);
  await bench.undo(bench.engine.journal.read().entries[0]?.id);
  expect(status()).toBe(untracked);
  await bench.undo();
  expect(scratch.snapshot()).toEqual(before);
});

test('on Windows, a project under several spellings is found, shown as split, and given no new one', () => {
  const state = scratch.write('home/.claude.json', {
    projects: { 'c:/p': {}, 'C:/p': { mcpServers: { a: { command: 'x' } } } },
  });
  class DriveC extends ConfigFiles {
    override json(file: string) {
      return super.json(file === 'C:\\Users\\me\\.claude.json' ? state : path.join(scratch.root, 'nothing'));
    }
  }
  for (const [project, key] of [
    ['C:\\p', 'C:/p'],
    ['c:\\P', 'C:/p'],
  ] as const) {
    const environment = environmentOf({ home: 'C:\\Users\\me', cwd: project, variables: {}, platform: 'win32' });
    const setup = read(siteIn(environment, project, new DriveC()), '2.1.358');
    expect(setup).toMatchObject({
      servers: [{ name: 'a' }],
      problems: [{ message: expect.stringContaining('"c:/p" and "C:/p"') }],
    });
    const ways = setup.editor({
      scope: 'local',
      changes: [],
      tools: [],
      unlisted: [],
      ownershipOf: () => new OwnershipList(),
    });
    expect(ways({ kind: 'server', name: 'a', enabled: false })[0]?.edits).toMatchObject([
      { path: ['projects', key, 'disabledMcpServers'] },
    ]);
  }
});
