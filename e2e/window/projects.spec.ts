import fs from 'node:fs';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import { captureEach, NoRequestError } from '../clients/harness/capture.ts';
import { claudeHistory } from '../support/histories.ts';
import { claudeRecords, repositories, worktreeOf } from '../support/many-projects.ts';
import { REFERENCE_SERVERS, type Scratch, tare } from '../support/scratch.ts';
import { button, CLAUDE_JSON, claudeServers, draftBar, openServers, reviewAndApply, test, total } from './app.ts';
import { auditor } from './audit.ts';

const NAMES = ['web-shop', 'admin-ui', 'api', 'tooling', 'infra', 'docs-site', 'mobile', 'billing'] as const;
const SERVERS = {
  browser: REFERENCE_SERVERS.everything,
  database: REFERENCE_SERVERS.memory,
  files: REFERENCE_SERVERS.filesystem,
};

function eightProjects(scratch: Scratch) {
  const at = repositories(scratch, ...NAMES);
  scratch.write(CLAUDE_JSON, { ...claudeServers(SERVERS), projects: claudeRecords(Object.values(at)) });
  return at;
}

const cell = (page: Page, name: string) => page.getByRole('switch', { name, exact: true });
const row = (page: Page, name: string) => page.getByRole('row').filter({ has: page.getByRole('rowheader', { name }) });

async function openProjects(page: Page): Promise<void> {
  await page.getByRole('button', { name: /^Projects/ }).click();
  await button(page, 'Connect them').click();
  await expect(total(page)).not.toContainText('no fresh figures');
}

test('the browser in two projects and the database in one take one Apply, and one undo', async ({ scratch, open }) => {
  const at = eightProjects(scratch);
  const window = await open('--project', at.api, '--client', 'claude-code', '--counter', 'o200k');
  const { page } = window;
  const findings: string[] = [];
  const audit = await auditor(window, findings);
  await openProjects(page);
  await expect(total(page)).toContainText('Your 8 projects start with');
  const bytes = scratch.snapshot();

  for (const name of ['browser in new projects', 'database in new projects']) await cell(page, name).click();
  await expect(cell(page, 'browser in infra')).not.toBeChecked();
  for (const name of ['browser in web-shop', 'browser in admin-ui', 'database in api']) await cell(page, name).click();
  await expect(draftBar(page)).toContainText(/5 changes save up to .* in 8 projects/);
  await button(page, 'Review changes').click();
  const byProject = page.getByRole('list', { name: 'By project' });
  await expect(byProject.getByRole('listitem')).toHaveCount(9);
  await expect(page.getByRole('dialog')).toContainText('into web-shop and admin-ui. New projects will not have it.');
  await audit('projects review');
  await button(page, 'Apply').click();
  await expect(draftBar(page)).toBeHidden();
  await expect(cell(page, 'browser in web-shop')).toBeChecked();
  await expect(cell(page, 'browser in api')).not.toBeChecked();

  await button(page, 'Undo').click();
  await expect(cell(page, 'browser in api')).toBeChecked();
  await expect(button(page, 'Redo')).toBeEnabled();
  expect(scratch.snapshot()).toEqual(bytes);
  await button(page, 'Redo').click();
  await expect(cell(page, 'browser in api')).not.toBeChecked();

  const { later } = repositories(scratch, 'later');
  const projects = [at['web-shop'], at.api, at.infra, later];
  const { home, system } = scratch;
  const turns = await captureEach({ program: 'claude-code', home, system, project: later }, projects);
  const sent = turns.map((turn) => {
    if (turn instanceof NoRequestError) throw turn;
    const names = [...turn.tools, ...turn.lines].flatMap(({ name }) => /^mcp__(\w+?)__/.exec(name)?.[1] ?? []);
    return [...new Set(names)].sort();
  });
  expect(sent).toEqual([['browser', 'files'], ['database', 'files'], ['files'], ['files']]);
  expect(findings).toEqual([]);
});

test('the grid drafts itself from the history, and agrees with the other pages', async ({ scratch, open }) => {
  const at = eightProjects(scratch);
  claudeHistory(
    scratch,
    ['mcp__browser__echo', 'mcp__files__read_file'],
    'one',
    worktreeOf(scratch, at['web-shop'], 'fix'),
  );
  claudeHistory(scratch, ['mcp__database__read_graph', 'mcp__files__read_file'], 'two', at.api);
  for (const name of NAMES.slice(3)) claudeHistory(scratch, ['mcp__files__read_file'], name, at[name]);
  scratch.write(path.join(at.billing, '.mcp.json'), '{ "mcpServers": ');
  scratch.write(path.join(at.api, 'CLAUDE.md'), 'Keep the handlers short, and test each of them.\n'.repeat(400));
  scratch.write(
    'home/.claude/skills/release-notes/SKILL.md',
    '---\nname: release-notes\ndescription: Writes them.\n---\n',
  );
  await tare(scratch, ['check', '--client=claude-code', '--request', '--budget=25000', '--save', '--scope=user']);
  const window = await open('--project', at.api, '--client', 'claude-code');
  const { page } = window;
  const findings: string[] = [];
  const audit = await auditor(window, findings);
  await openProjects(page);
  await expect(row(page, 'web-shop')).toContainText('+ 1 worktree');
  await expect(row(page, 'billing')).toContainText('broken');
  await expect(row(page, 'api')).toContainText('over');
  await expect(row(page, 'infra')).toContainText('never');
  await audit('projects');

  await button(page, 'Keep each only where it is used').click();
  await expect(draftBar(page)).toContainText('a request');
  const on = async (server: string) => {
    const names = [...NAMES, 'new projects'];
    const checked = await Promise.all(names.map((name) => cell(page, `${server} in ${name}`).isChecked()));
    return names.filter((_, index) => checked[index]);
  };
  expect(await on('browser')).toEqual(['web-shop', 'admin-ui']);
  expect(await on('database')).toEqual(['admin-ui', 'api']);
  expect(await on('files')).toHaveLength(9);

  await page.getByRole('searchbox').fill('release');
  await page.getByRole('button', { name: 'release-notes skill' }).click();
  await cell(page, 'release-notes in new projects').click();
  await cell(page, 'release-notes in docs-site').click();
  await expect(draftBar(page)).toContainText('a request');
  await audit('projects drafted');

  await openServers(page);
  const browser = page.getByRole('switch', { name: /browser/ });
  await expect(browser).not.toBeChecked();
  await browser.click();
  await page.getByRole('button', { name: /^Projects/ }).click();
  await expect(cell(page, 'browser in api')).toBeChecked();
  await reviewAndApply(page);
  await expect.poll(() => on('browser')).toEqual(['web-shop', 'admin-ui', 'api']);
  await expect.poll(() => on('release-notes')).toEqual(['docs-site']);

  await page.getByRole('button', { name: /^Project: / }).click();
  await expect(page.getByRole('menuitemradio')).toHaveCount(8);
  await page.getByRole('menuitemradio', { name: /^tooling/ }).click();
  await openServers(page);
  await expect(page.getByRole('main')).toContainText('measured in another project');
  expect(findings).toEqual([]);
});

test('a kept draft outlives one of its projects, and Apply carries no entry but the one reviewed', async ({
  scratch,
  open,
}) => {
  const at = eightProjects(scratch);
  const start = async () => {
    const window = await open('--project', at.api, '--client', 'claude-code');
    await window.page.getByRole('button', { name: /^Projects/ }).click();
    return window;
  };
  const first = await start();
  // No timer fires from here on, as when a quit follows a switch at once.
  await first.page.evaluate(() => Object.assign(window, { setTimeout: () => 1 }) && null);
  for (const place of ['new projects', 'infra', 'mobile']) await cell(first.page, `database in ${place}`).click();
  await expect(draftBar(first.page)).toContainText('3 changes');
  await first.app.close();
  fs.rmSync(at.mobile, { recursive: true });

  const { page } = await start();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('mobile is gone');
  await page.getByRole('button', { name: /^Leave/ }).click();
  await expect(button(page, 'Apply')).toBeEnabled();
  const state = () => JSON.parse(scratch.read(CLAUDE_JSON) ?? '');
  const edited = state();
  edited.mcpServers.database.env = { MODE: 'edited' };
  scratch.write(CLAUDE_JSON, edited);
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toContainText('"MODE": "edited"');
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(state().projects[at.infra].mcpServers).toEqual({ database: edited.mcpServers.database });
});
