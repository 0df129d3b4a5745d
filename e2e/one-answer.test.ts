// The window's session and the command line, on the same files.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { createSession } from '../electron/desktop/session/session.ts';
import type { TargetFlags } from '../electron/engine/read/choices.ts';
import type { Budget, OwnBudgets } from '../shared/budget/budget.ts';
import type { Draft } from '../shared/changes/draft.ts';
import { listingServer } from './clients/configure.ts';
import { makeScratch, type Scratch, tare } from './support/scratch.ts';
import { PROGRAMS, plainTool } from './support/workbench.ts';

const OPENCODE = 'home/.config/opencode/opencode.json';
const TEAM = 'project/.tare.json';
const SERVER = listingServer({ tools: ['get', 'put', 'drop'].map(plainTool) });
const mcp = { s: { type: 'local', command: SERVER } };
const tokens = (amount: number): Budget => ({ amount, unit: 'tokens', total: 'upfront' });
const TENTH: Budget = { amount: 10, unit: 'percent', total: 'upfront' };

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write(OPENCODE, { mcp });
});
afterEach(() => scratch.remove());

async function json(...args: string[]) {
  const { status, stdout } = await tare(scratch, ['--json', ...args]);
  return { status, ...JSON.parse(stdout) };
}

async function openWindow(flags: TargetFlags = {}) {
  const session = createSession(scratch.environment, flags, () => {});
  onTestFinished(() => session.close());
  await session.getView();
  await session.choose({ clientVersion: '1', counter: 'chars:4' });
  return session;
}

test("the window's picks hold in the terminal, and stay out of the team's verdict, which decides", async () => {
  const window = await openWindow();
  await window.connect({});
  await window.choose({ model: 'local/small', window: 8000 });
  const { ownBudget } = await window.setPreferences({ budget: TENTH });
  expect(ownBudget).toMatchObject({ verdict: 'over', limit: 800 });
  expect(await json('check')).toMatchObject({ status: 1, budget: 800, used: ownBudget?.used, counter: 'chars:4' });
  // That size was picked for another model.
  expect(await json('check', '--model=local/other')).toMatchObject({ status: 2 });

  scratch.write(TEAM, { budget: 50_000, client: 'opencode', counter: 'chars:3', scopes: ['project'] });
  const { teamBudget } = await window.getView();
  expect(teamBudget).toMatchObject({ verdict: 'under', model: null, leftOut: [{ name: 's' }] });
  expect(await json('check')).toMatchObject({
    status: 0,
    budgets: [
      { owner: 'team', verdict: 'under', used: teamBudget?.used },
      { owner: 'personal', verdict: 'over', used: ownBudget?.used },
    ],
  });
  expect((await tare(scratch, ['check'])).stdout).toMatch(/^The team's budget · Within.*^Your own budget · Over/ms);
});

test('only a client that a person names is remembered, and a write names its client first', async () => {
  scratch.write('home/.claude.json', {});
  scratch.write(TEAM, { budget: 50_000, client: 'claude-code', counter: 'chars:4', scopes: ['project'] });
  const window = await openWindow();
  expect(await json('list')).toMatchObject({ status: 2, error: expect.stringContaining('Several clients') });
  await json('list', '--client=opencode', '--counter=chars:4');
  expect((await window.getView()).inventory?.client.id).toBe('claude-code');
  for (const hook of [[], ['--client=claude-code']]) expect(await json('check', ...hook)).toMatchObject({ status: 0 });
  expect((await tare(scratch, ['off', 's', '--counter=chars:4'])).stdout).toMatch(/^Client: OpenCode/);
});

test("check --save with a personal scope leaves the team's file alone", async () => {
  const save = ['check', '--budget=10%', '--window=128K', '--counter=chars:4', '--connect', '--save'];
  const { used } = await json(...save, '--scope=local');
  expect(await json('check')).toMatchObject({ budget: 12_800, used, budgets: [{ owner: 'personal' }] });
  expect(await json(...save, '--budget=900M')).toMatchObject({ status: 2 });
  expect(scratch.read(TEAM)).toBeNull();
});

test('one budget holds in all projects, but for one that has its own or is exempt', async () => {
  const other = `--project=${path.dirname(scratch.write('other/README.md', ''))}`;
  await json('check', '--budget=50000', '--counter=chars:4', '--connect', '--save', '--scope=user');
  expect(await json('check', other)).toMatchObject({ budget: 50_000, budgets: [{ owner: 'personal', forAll: true }] });
  expect(scratch.read(TEAM)).toBeNull();

  const window = await openWindow();
  const ownAfter = async (changed: Partial<OwnBudgets>) => (await window.setOwnBudgets(changed)).ownBudget;
  expect(await ownAfter({ here: tokens(10) })).toMatchObject({ limit: 10, verdict: 'over' });
  expect(await ownAfter({ here: 'exempt' })).toBeNull();
  expect(await json('check')).toMatchObject({ status: 2, error: expect.stringContaining('No budget') });
  expect(await json('check', other)).toMatchObject({ budget: 50_000 });

  await json('check', '--budget=default', '--save', '--scope=local');
  expect((await window.getView()).ownBudget).toMatchObject({ limit: 50_000, forAll: true });
  await json('check', '--budget=none', '--save', '--scope=user');
  expect((await window.getView()).ownBudget).toBeNull();
  expect(await json('undo')).toMatchObject({ summary: 'Removed your budget for all projects' });
  expect((await window.getView()).ownBudget).toMatchObject({ limit: 50_000 });
});

test("the session that .tare.json records is the team's in both faces, whichever a person has picked", async () => {
  scratch.write('project/.claude/settings.json', { permissions: { deny: ['mcp__gone__tool'] } });
  const save = ['check', '--client=claude-code', '--budget=50000', '--counter=chars:4', '--save'];
  const { used } = await json(...save, '--session=headless');
  const window = await openWindow({ client: 'claude-code' });
  await window.choose({ clientVersion: null, session: 'interactive' });
  const { teamBudget, ownBudget } = await window.setPreferences({ budget: tokens(50_000) });
  expect([teamBudget, ownBudget]).toMatchObject([{ session: 'headless', used }, { session: 'interactive' }]);
  expect(await json('check')).toMatchObject({ used, budgets: [{ session: 'headless' }, { used: ownBudget?.used }] });
  expect((await json('check', '--session=interactive')).used).toBeGreaterThan(used);
});

test("Share refuses what nobody could check, and records the model of the person's own config", async () => {
  const window = await openWindow();
  await window.connect({});
  expect(await window.previewShare({ budget: TENTH })).toMatchObject({
    refusal: expect.stringContaining('size is not known'),
    warnings: [expect.stringContaining('None of the servers counts')],
  });
  for (const budget of [TENTH, tokens(1e22)]) await expect(window.shareBudget({ budget })).rejects.toThrow();
  expect(scratch.read(TEAM)).toBeNull();

  const provider = { local: { models: { 'gpt-5': { limit: { context: 64_000, output: 4000 } } } } };
  scratch.write(OPENCODE, { model: 'local/gpt-5', provider });
  scratch.write('project/opencode.json', { mcp });
  await json('list', '--connect', '--trust');
  await window.getView();
  const { check } = await window.previewShare({ budget: TENTH });
  const { ownBudget } = await window.setPreferences({ budget: TENTH });
  expect(check).toMatchObject({ used: ownBudget?.used, limit: 6400, model: 'local/gpt-5' });
  await window.shareBudget({ budget: TENTH });
  const shared = scratch.read(TEAM);
  await json('check', '--budget=10%', '--save');
  expect(scratch.read(TEAM)).toBe(shared);

  for (const folder of ['tare', 'home/.config']) fs.rmSync(path.join(scratch.root, folder), { recursive: true });
  expect(await json('check')).toMatchObject({ verdict: check.verdict, used: check.used, budget: 6400 });
});

test("under the team's budget alone, the window's Fit proposes switches that the team's verdict counts", async () => {
  fs.rmSync(path.join(scratch.root, OPENCODE));
  const [command, ...args] = SERVER;
  scratch.write('project/.mcp.json', { mcpServers: { s: { command, args } } });
  scratch.write('project/.claude/settings.json', {
    enableAllProjectMcpServers: true,
    env: { ENABLE_TOOL_SEARCH: 'false' },
  });
  const { used } = await json('check', '--budget=99999', '--counter=chars:4', '--connect', '--trust', '--save');
  const limit = used - 1;
  scratch.write(TEAM, { ...JSON.parse(scratch.read(TEAM) ?? ''), budget: limit });
  const window = await openWindow();
  await window.choose({ clientVersion: null });
  const draft = { changes: [], scope: 'local' as const, consents: [] };
  const { proposals, after } = await window.proposeFit({ draft, limit, total: 'upfront', builtins: false });
  const { teamBudget } = await window.review({ draft: { ...draft, changes: proposals.map(({ change }) => change) } });
  expect(teamBudget).toMatchObject({ verdict: 'under', used: after });
});

const TOML = `[mcp_servers.s]\ncommand = ${JSON.stringify(SERVER[0])}\nargs = ${JSON.stringify(SERVER.slice(1))}\n`;

test.each(['opencode-1', 'opencode-2', 'codex'] as const)(
  "%s: switches in the user's file move to the team's, and a fresh home gets the figure that Share promised",
  async (program) => {
    scratch.write(OPENCODE, { permission: { s_drop: 'deny', webfetch: 'deny' } });
    scratch.write('project/opencode.json', { mcp });
    scratch.write('project/.codex/config.toml', TOML);
    const trust = `[projects.${JSON.stringify(scratch.project)}]\ntrust_level = "trusted"\n`;
    scratch.write('home/.codex/config.toml', `web_search = "disabled"\n${trust}${TOML}disabled_tools = ["drop"]\n`);
    const window = await openWindow({ client: PROGRAMS[program].client });
    const { inventory } = await window.choose({ clientVersion: PROGRAMS[program].clientVersion });
    await window.trust({
      fingerprints: inventory?.servers.flatMap(({ untrusted }) => untrusted?.fingerprint ?? []) ?? [],
    });
    await window.connect({});
    const budget: Budget = { amount: 10, unit: 'tokens', total: 'loaded' };
    const { ownBudget } = await window.setPreferences({ budget });
    const { move } = await window.previewShare({ budget });
    expect(move).toMatchObject({ changes: { length: 2 }, check: { used: ownBudget?.used } });

    const draft: Draft = { changes: move?.changes ?? [], scope: 'user', consents: ['override'] };
    await window.apply({ draft, reviewId: (await window.review({ draft })).id });
    await window.shareBudget({ budget });
    for (const folder of ['tare', 'home/.config', 'home/.codex'])
      fs.rmSync(path.join(scratch.root, folder), { recursive: true });
    expect(await json('check')).toMatchObject({ used: ownBudget?.used, unmeasured: [] });
  },
);

test('leaving the demo returns to the project and client that were open', async () => {
  const other = path.dirname(scratch.write('other/README.md', ''));
  const window = await openWindow();
  await window.choose({ project: other });
  await window.choose({ client: 'codex', counter: 'chars:4' });
  await window.choose({ demo: true, counter: 'chars:4' });
  expect(await window.choose({ demo: false })).toMatchObject({
    project: other,
    inventory: { client: { id: 'codex' } },
  });
});
