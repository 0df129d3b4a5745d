import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { claudeRecords, repositories, worktreeOf } from '../../../e2e/support/many-projects.ts';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, type Program, serverOff, Workbench } from '../../../e2e/support/workbench.ts';
import { positionIn } from '../../../shared/changes/cells.ts';
import type { AnySwitch, Change } from '../../../shared/changes/change.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';

let scratch: Scratch;
let at: Record<'web' | 'api' | 'docs' | 'later', string>;
beforeEach(() => {
  scratch = makeScratch();
  at = repositories(scratch, 'web', 'api', 'docs', 'later');
});
afterEach(() => scratch.remove());

const SERVER = serverOff('s') as AnySwitch;
const TOOL = off('s', 'a') as AnySwitch;
const SKILL: AnySwitch = { kind: 'item', item: 'skill', name: 'notes', enabled: false };
const SKILL_FILE = '---\nname: notes\ndescription: Writes the notes.\n---\n';

/** Every client knows web, api and docs. It meets `later` only after the change. */
function configure(program: Program, entry: object = {}): void {
  const known = [at.web, at.api, at.docs];
  const claude = program === 'claude-code' ? { s: { command: 'serve', args: ['--all'], ...entry } } : {};
  scratch.write('home/.claude.json', { mcpServers: claude, projects: claudeRecords(known) });
  scratch.write('home/.claude/skills/notes/SKILL.md', SKILL_FILE);
  scratch.write('home/.agents/skills/notes/SKILL.md', SKILL_FILE);
  scratch.write('home/.config/opencode/opencode.json', { mcp: { s: { type: 'local', command: ['serve'], ...entry } } });
  const trust = Object.values(at).map((folder) => `[projects."${folder}"]\ntrust_level = "trusted"\n`);
  scratch.write('home/.codex/config.toml', `[mcp_servers.s]\ncommand = "serve"\n${trust.join('')}`);
  scratch.write('home/.gemini/settings.json', {
    security: { folderTrust: { enabled: false } },
    mcpServers: { s: { command: 'serve' } },
  });
  scratch.write('home/.grok/config.toml', '[mcp_servers.s]\ncommand = "serve"\n');
  if (program === 'codex') return;
  fs.rmSync(path.join(scratch.home, '.codex'), { recursive: true });
}

async function benchOf(program: Program): Promise<Workbench> {
  for (const project of Object.values(at)) await new Workbench(scratch, program, { project }).listed(['a', 'b']);
  return new Workbench(scratch, program, { project: at.api });
}

const cell = (subject: AnySwitch, project: string, enabled: boolean): Change => ({ ...subject, project, enabled });
const onlyIn = (subject: AnySwitch, ...projects: string[]): Change[] => [
  cell(subject, NEW_PROJECTS, false),
  ...projects.map((project) => cell(subject, project, true)),
];

async function whereOn(program: Program, subject: AnySwitch): Promise<string[]> {
  const on: string[] = [];
  for (const [name, project] of Object.entries(at))
    if (positionIn(await new Workbench(scratch, program, { project }).inventory(), subject)) on.push(name);
  return on;
}

describe('off by default, and on in one project', () => {
  test.each<[Program, AnySwitch, string[]]>([
    ['claude-code', SERVER, ['web']],
    ['claude-code', SKILL, ['web']],
    ['claude-code', TOOL, ['web', 'later']],
    ['opencode-1', SERVER, ['web']],
    ['opencode-2', SERVER, ['web']],
    ['codex', SERVER, ['web']],
    ['gemini', SERVER, ['web']],
    ['grok', SERVER, ['web']],
    ['opencode-1', TOOL, ['web']],
    ['opencode-2', TOOL, ['web']],
    ['codex', TOOL, ['web']],
    ['gemini', TOOL, ['web']],
    ['opencode-1', SKILL, ['web', 'later']],
    ['opencode-2', SKILL, ['web', 'later']],
    ['gemini', SKILL, ['web', 'later']],
  ])('%s, %o', async (program, subject, expected) => {
    configure(program);
    const [bench, bytes] = [await benchOf(program), scratch.snapshot()];
    const review = await bench.apply(onlyIn(subject, at.web), undefined, ['share']);
    expect(review.refusals).toEqual([]);
    expect(await whereOn(program, subject)).toEqual(expected);
    expect(review.notes.some((note) => note.endsWith('New projects will have it on.'))).toBe(
      expected.includes('later'),
    );
    const foretold = review.projects?.filter(({ moved }) => moved.length > 0).map(({ path: folder }) => folder);
    expect(foretold).toEqual(expect.arrayContaining([at.api, at.docs]));
    expect(foretold).not.toContain(at.web);
    expect(bench.engine.journal.read().entries).toHaveLength(1);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(bytes);
  });
});

describe('a server that has moved into projects', () => {
  let bench: Workbench;
  beforeEach(async () => {
    configure('claude-code', { env: { TOKEN: 'ghp_0123456789abcdefghijABCDEFGHIJ012345' }, alwaysLoad: true });
    bench = await benchOf('claude-code');
  });
  const state = () => JSON.parse(scratch.read('home/.claude.json') ?? '');

  test('keeps its whole entry, shows no secret, and holds in a worktree', async () => {
    const [entry, tree] = [state().mcpServers.s, worktreeOf(scratch, at.web, 'fix')];
    const review = await bench.apply(onlyIn(SERVER, at.web));
    expect(state().projects[at.web].mcpServers.s).toEqual(entry);
    expect(JSON.stringify(review)).not.toContain('ghp_0123');
    expect(review.files.map(({ reachesTeam }) => reachesTeam)).toEqual([false]);
    expect(positionIn(await new Workbench(scratch, 'claude-code', { project: tree }).inventory(), SERVER)).toBe(true);
    expect(bench.engine.journal.read().entries[0]?.summary).toBe(
      'Switched off the server s by default; switched on the server s in web',
    );
  });

  test('comes on in one more, goes off in the first, and moves back', async () => {
    const before = state();
    await bench.apply(onlyIn(SERVER, at.web));
    expect((await bench.apply([cell(SERVER, at.docs, true), cell(SERVER, at.web, false)])).refusals).toEqual([]);
    expect(await whereOn('claude-code', SERVER)).toEqual(['docs']);
    expect((await bench.apply([cell(SERVER, NEW_PROJECTS, true), cell(SERVER, at.web, true)])).refusals).toEqual([]);
    expect(await whereOn('claude-code', SERVER)).toEqual(['web', 'api', 'docs', 'later']);
    expect(state()).toEqual(before);
  });

  test('comes on in one project after it was denied for all, and off there too', async () => {
    await bench.apply([cell(SERVER, at.web, false)]);
    await bench.apply([SERVER], 'user');
    scratch.write(path.join(at.docs, '.mcp.json'), { mcpServers: { s: { command: 'theirs' } } });
    expect((await bench.apply([cell(SERVER, at.web, true)])).refusals).toEqual([]);
    expect(await whereOn('claude-code', SERVER)).toEqual(['web']);
  });

  test('is not guessed at where its entries differ', async () => {
    await bench.apply(onlyIn(SERVER, at.web, at.api));
    const edited = state();
    edited.projects[at.web].mcpServers.s.args = ['--production'];
    scratch.write('home/.claude.json', edited);
    const { refusals } = await bench.apply([cell(SERVER, at.docs, true)]);
    expect(refusals.map(({ message }) => message)).toEqual([
      expect.stringContaining('its entries in api and web differ'),
    ]);
  });

  test("leaves a team's server of the same name alone, and never carries it elsewhere", async () => {
    scratch.write(path.join(at.docs, '.mcp.json'), {
      mcpServers: { s: { command: 'theirs' }, t: { command: 'theirs' } },
    });
    const { notes } = await bench.apply(onlyIn(SERVER, at.web));
    expect(notes).toContain("In docs, the project's own setting keeps the server s on.");
    const { refusals } = await bench.apply([cell(serverOff('t') as AnySwitch, at.web, true)]);
    expect(refusals[0]?.message).toContain('you have no entry of your own for it');
  });
});

test("an entry goes into a team's file only with consent, and a secret never", async () => {
  configure('opencode-2');
  const [bench, bytes] = [await benchOf('opencode-2'), scratch.snapshot()];
  const { refusals } = await bench.apply(onlyIn(SERVER, at.web));
  expect(refusals.flatMap(({ offers }) => offers.map(({ consents }) => consents))).toContainEqual(['share']);
  expect(scratch.snapshot()).toEqual(bytes);

  configure('opencode-2', { environment: { TOKEN: 'ghp_0123456789abcdefghijABCDEFGHIJ012345' } });
  const withSecret = scratch.snapshot();
  const second = await bench.apply(onlyIn(SERVER, at.web), undefined, ['share']);
  expect(second.refusals.map(({ message }) => message)).toEqual([expect.stringContaining('looks secret')]);
  expect(scratch.snapshot()).toEqual(withSecret);
});

test.each<Program>(['grok', 'codex'])('%s: off in one project is off there alone', async (program) => {
  configure(program);
  const bench = await benchOf(program);
  expect((await bench.apply([cell(SERVER, at.web, false)], undefined, ['share'])).refusals).toEqual([]);
  expect(await whereOn(program, SERVER)).toEqual(['api', 'docs', 'later']);
});

test("a switch for one project never lands in the user's file", async () => {
  configure('opencode-1');
  for (const file of ['.cursor/mcp.json', '.codeium/windsurf/mcp_config.json'])
    scratch.write(`home/${file}`, { mcpServers: { s: { command: 'serve' } } });
  const bytes = scratch.snapshot();
  for (const [program, project, cause] of [
    ['opencode-1', scratch.home, 'follows your default there'],
    ['windsurf', at.web, 'follows your default there'],
    ['cursor', at.web, "only with its entry in the team's"],
  ] as const) {
    const { refusals } = await new Workbench(scratch, program).apply([cell(SERVER, project, false)]);
    expect(refusals.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
  }
  expect(scratch.snapshot()).toEqual(bytes);
});

test.each<Program>(['claude-code', 'gemini'])('%s: an entry comes back from a keeper that is gone', async (program) => {
  configure(program);
  const bench = await benchOf(program);
  const userFiles = () => ['home/.claude.json', 'home/.gemini/settings.json'].map(scratch.read);
  const before = userFiles();
  await bench.apply(onlyIn(SERVER, at.web), undefined, ['share']);
  fs.rmSync(at.web, { recursive: true });
  await bench.undo();
  expect([userFiles(), fs.existsSync(at.web)]).toEqual([before, false]);
});

test('a client that has no switch for one project says so, and writes nothing', async () => {
  configure('codex');
  const [bench, bytes] = [await benchOf('codex'), scratch.snapshot()];
  const { refusals } = await bench.apply(onlyIn(SKILL, at.web));
  expect(refusals[0]?.message).toContain("Codex reads a skill's switch only from your own config");
  expect(scratch.snapshot()).toEqual(bytes);
});
