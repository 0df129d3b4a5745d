// What the window says of a change or a budget is what the files and the command line then say.
import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { writeServer } from '../support/entries.ts';
import { type Scratch, tare } from '../support/scratch.ts';
import { off, plainTool, serverOff, Workbench } from '../support/workbench.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  draftBar,
  findSwitch,
  OPENCODE_JSON,
  openCodeServers,
  openServers,
  region,
  reviewAndApply,
  test,
  total,
  upfrontTokens,
} from './app.ts';

const USER_SETTINGS = 'home/.claude/settings.json';

const go = (page: Page, name: string) => page.locator('aside').getByRole('button', { name }).first().click();
const saved = (scratch: Scratch, file: string) => JSON.parse(scratch.read(file) ?? '{}');
const json = async (scratch: Scratch, command: string) => {
  const { status, stdout } = await tare(scratch, [command, '--json']);
  return { status, ...JSON.parse(stdout) };
};

async function pick(page: Page, menu: string, choice: string) {
  await page.getByRole('button', { name: menu }).first().click();
  await page.getByRole('menu').getByText(choice).first().click();
}

test('a switch says what it adds in the session that is priced, and unknown where there are no figures', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ notes: ['notes'] }));
  await new Workbench(scratch, 'claude-code').listed([
    { ...plainTool('get_note'), description: 'Gets a note. '.repeat(20) },
    'put_note',
  ]);
  scratch.write(CLAUDE_JSON, claudeServers({ notes: ['notes'], cold: ['cold'] }));
  scratch.write(USER_SETTINGS, { advisorModel: 'opus' });
  const { page } = await open();
  await expect(page.getByRole('note').filter({ hasText: 'advisorModel' })).toBeVisible();
  const interactive = await upfrontTokens(page);

  const tool = await findSwitch(page, 'get_note');
  const line = page.getByRole('listitem').filter({ has: tool });
  const adds = /off adds ~(\d+)/.exec(await line.innerText())?.[1];
  await tool.click();
  await expect(draftBar(page)).toContainText(new RegExp(`1 change adds ~${adds} tokens.*lists every deny rule`));
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText(`Every request grows by ~${adds} tokens`);
  await button(page, 'Keep editing').click();

  await pick(page, 'Session:', 'Headless');
  await expect(draftBar(page)).toContainText(/1 change saves.*Little up front/);
  await button(page, 'Discard').click();
  await expect(line).not.toContainText('off adds');
  const headless = await upfrontTokens(page);
  expect(headless).toBeLessThan(interactive);
  expect((await json(scratch, 'list')).totals.upfront).toBe(headless);

  await page.getByRole('searchbox').clear();
  await page.getByRole('radio', { name: 'By server' }).click();
  await page.getByRole('switch', { name: 'Server cold' }).click();
  await expect(draftBar(page)).toContainText('1 change · tokens unknown');
  await button(page, 'Discard').click();

  await page.getByRole('button', { name: /^Built in/ }).click();
  await button(page, 'All off').click();
  await expect(await findSwitch(page, 'ToolSearch')).toBeChecked();
  await expect(total(page)).toContainText('If all were loaded');
});

test('entries and switches reach the scope that was chosen, and History takes them back in order', async ({
  scratch,
  open,
}) => {
  const { mcpServers } = claudeServers({ notes: ['notes'], idle: ['idle'] });
  scratch.write(CLAUDE_JSON, { mcpServers: { ...mcpServers, skipped: { command: 5 } } });
  const bench = await new Workbench(scratch, 'claude-code').listed(['get_note', 'put_note']);
  await bench.apply([off('notes', 'get_note'), serverOff('idle')]);
  const { page } = await open();
  const dialog = page.getByRole('dialog');
  const card = (name) => page.getByRole('listitem', { name, exact: true });
  const paste = async (text) => {
    await button(page, 'Paste from a README').click();
    await page.getByLabel('Snippet').fill(text);
    await button(page, 'Continue').click();
    await page.getByRole('radio', { name: 'All my projects' }).click();
    await button(page, 'Add to draft').click();
  };

  await openServers(page);
  await button(card('notes'), 'All off').click();
  await pick(page, 'Save to', 'All my projects');
  await reviewAndApply(page);
  expect(saved(scratch, USER_SETTINGS).permissions.deny.join()).toMatch(/get_note.*put_note|put_note.*get_note/);

  await pick(page, 'Move idle', 'This project, only me');
  await button(page, 'Save to draft').click();
  await paste('Run this:\ncodex mcp add skipped --env MY_KEY=$MY_KEY -- node ~/srv/x.mjs "$(pwd)"');
  await button(page, 'Review changes').click();
  await expect(dialog).toContainText('This replaces the entry for skipped');
  await button(page, 'Apply').click();
  await expect(dialog).toBeHidden();
  await expect(card('idle')).toContainText('switched off');
  expect((await bench.load()).setup.servers.find(({ name }) => name === 'skipped')?.launch.args).toEqual([
    `${scratch.home}/srv/x.mjs`,
    scratch.project,
  ]);
  await button(page, 'Remove idle').click();
  await reviewAndApply(page);
  await paste('[mcp_servers.idle]\ncommand = "again"');
  await reviewAndApply(page);
  expect(saved(scratch, CLAUDE_JSON).mcpServers.idle.command).toBe('again');

  await go(page, 'Profiles');
  await button(page, 'Save the present switches').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('core');
  await button(page, 'Save').click();
  await pick(page, 'More for core', 'Delete');
  await button(page, 'Delete').click();
  await expect(card('core')).toBeHidden();

  await go(page, 'History');
  const items = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  const step = (at, name) => items.nth(at).getByRole('button', { name }).click();
  await expect(items).toHaveCount(7);
  await step(3, 'Undo:');
  await expect(items.nth(3).getByRole('alert')).toContainText(/Added the server idle/);
  await step(0, 'Undo:');
  await expect(items.first()).toContainText('undone');
  await go(page, 'Profiles');
  await expect(card('core')).toBeVisible();
  await go(page, 'History');
  await step(0, 'Redo:');
  await expect(items.first()).not.toContainText('undone');

  fs.renameSync(scratch.project, `${scratch.project}-renamed`);
  await step(6, 'Undo:');
  await expect(items.last().getByRole('alert')).toContainText('is gone');
  expect(fs.existsSync(scratch.project)).toBe(false);
});

test("the window's picks hold in the terminal, Share says what cannot be checked, and a copy keeps its rules", async ({
  scratch,
  open,
}) => {
  const permission = { notes_put_note: 'ask' };
  scratch.write(OPENCODE_JSON, { model: 'home/made', permission, ...openCodeServers({ notes: ['notes'] }) });
  await new Workbench(scratch, 'opencode-1').listed(['get_note', 'put_note']);
  const { page } = await open();
  const [dialog, verdict] = [page.getByRole('dialog'), region(page, 'Verdict')];
  await pick(page, 'Client:', 'OpenCode 1');
  await go(page, 'Budget');
  await page.getByRole('textbox', { name: 'Budget' }).fill('10%');
  await page.keyboard.press('Enter');
  await button(page, 'Share with the team').click();
  await expect(dialog).toContainText(/size is not known.*None of the servers counts/s);
  await expect(button(page, 'Write .tare.json')).toBeDisabled();
  await button(page, 'Cancel').click();

  await button(verdict, "Set the window's size").click();
  await page.getByRole('textbox', { name: 'Tokens' }).fill('8K');
  await button(page, 'Set').click();
  await expect(verdict).toContainText('Over budget');
  const used = Number((await verdict.locator('b[title]').getAttribute('title'))?.replace(/\D/g, ''));
  expect(await json(scratch, 'check')).toMatchObject({ status: 1, budget: 800, used });

  await pick(page, 'Project:', 'Try the demo');
  await expect(button(page, 'Leave the demo')).toBeVisible();
  await button(page, 'Leave the demo').click();
  await expect(page.getByRole('button', { name: 'Project: project' })).toBeVisible();

  await go(page, 'Clients');
  await button(page, 'Copy notes to another client').click();
  await dialog.getByRole('radio', { name: /^Codex/ }).check();
  await expect(dialog).toContainText('Asks goes along for put_note');
  await button(dialog, 'Review the copy').click();
  await button(dialog, 'Apply').click();
  await expect(dialog).toBeHidden();
  expect(scratch.read('home/.codex/config.toml')).toMatch(/put_note.*approval_mode = "prompt"/s);

  writeServer(scratch, 'gemini', 'https://old.test', { type: undefined, url: undefined, httpUrl: 'https://old.test' });
  await pick(page, 'Client:', 'Gemini CLI');
  await openServers(page);
  await button(page, 'Edit docs').click();
  await page.getByLabel('URL', { exact: true }).fill('https://new.test');
  await button(page, 'Save to draft').click();
  await reviewAndApply(page);
  expect((await new Workbench(scratch, 'gemini').load()).setup.servers).toMatchObject([
    { launch: { url: 'https://new.test' } },
  ]);
});
