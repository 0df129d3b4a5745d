import fs from 'node:fs';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import { binaryOf } from '../clients/harness/programs.ts';
import { tare } from '../support/scratch.ts';
import { button, CLAUDE_JSON, claudeServers, connectAll, findSwitch, memory, region, test, total } from './app.ts';
import { auditor } from './audit.ts';

const MEMORY_WITH_ONE_OFF = { permissions: { deny: ['mcp__memory__delete_entities'] } };

async function pickCounter(page: Page, trigger: RegExp, counter: RegExp) {
  await page.getByRole('button', { name: trigger }).click();
  await page.getByRole('menuitemradio', { name: counter }).click();
}

test('prices a server in every client, copies it with its switches, and shows look-ups in the demo', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write('home/.claude/settings.json', MEMORY_WITH_ONE_OFF);
  const { page } = await open('--client', 'claude-code', '--client-version', '9.0.0');
  await expect(total(page)).toContainText(/likely .+ to /);

  await pickCounter(page, /^Counter:/, /^qwen/);
  await expect(page.getByText(/^npm install --prefix /)).toBeVisible();
  await pickCounter(page, /^Choose another counter/, /^o200k/);
  await expect(total(page)).not.toContainText('likely');

  await expect(page.getByRole('note').filter({ hasText: 'newer than any' })).toBeVisible();
  await button(page, 'Verify…').click();
  await expect(region(page, 'Verify')).toBeFocused();
  const row = (client: string) => region(page, 'Every client').getByRole('row', { name: new RegExp(`^${client}`) });
  for (const client of ['Claude Code', 'OpenCode 1', 'OpenCode 2', 'Codex', 'Grok', 'Gemini'])
    await expect(row(client)).toContainText('tokens unknown');
  await button(page, 'Connect all').click();
  await expect(region(page, 'Every client')).toContainText('The same server takes from');
  const promised = await row('OpenCode 1').getByRole('cell').nth(1).getAttribute('title');

  await button(page, 'Autonomy').click();
  await (await findSwitch(page, 'read_graph')).click();
  await button(page, 'Clients').click();
  const before = scratch.snapshot();
  await button(page, 'Copy memory to another client').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('radio', { name: /^Grok/ })).toBeDisabled();
  await dialog.getByRole('radio', { name: /^OpenCode/ }).check();
  await expect(dialog).toContainText('One tool stays off: delete_entities.');
  await button(dialog, 'Review the copy').click();
  await expect(dialog).toContainText('opencode.json');
  await button(dialog, 'Keep editing').click();
  await expect(page.getByRole('listitem', { name: 'memory' })).toContainText(/from Claude Code.*delete_entities/);
  expect(scratch.snapshot()).toEqual(before);
  await button(page, 'Review changes').click();
  await button(dialog, 'Apply').click();
  await expect(dialog).toBeHidden();

  const there = ['--client', 'opencode', '--client-version', '1', '--counter', 'o200k'];
  const { servers, totals } = JSON.parse((await tare(scratch, ['list', '--connect', '--json', ...there])).stdout);
  expect(servers[0].tools.filter((tool: { enabled: boolean }) => !tool.enabled)).toMatchObject([
    { name: 'delete_entities' },
  ]);
  expect(promised).toBe(`${totals.mcpUpfront.toLocaleString('en-US')} tokens`);

  await page.getByRole('button', { name: /^Project:/ }).click();
  await page.getByRole('menuitem', { name: 'Try the demo' }).click();
  await expect(button(page, 'Leave the demo')).toBeVisible();
  await button(page, 'Autonomy').click();
  for (const [client, searches] of Object.entries({
    Codex: true,
    'Grok Build': true,
    'Gemini CLI': false,
    'Claude Code': false,
  })) {
    await page.getByRole('button', { name: /^Client:/ }).click();
    await page.getByRole('menuitemradio', { name: client }).first().click();
    await expect(page.getByRole('button', { name: `Client: ${client}` })).toBeVisible();
    await connectAll(page);
    await expect(total(page).getByText('One look-up adds')).toHaveCount(Number(searches));
    await page.getByRole('searchbox').fill('read_graph');
    await button(page, 'Details of read_graph').click();
    await expect(region(page, 'What the model gets')).toContainText('read_graph');
    await expect(dialog.getByText('added to the history when found')).toHaveCount(Number(searches));
    await button(dialog, 'Close').click();
  }
});

test('verifies the installed client, or says why it could not', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write('home/.claude/settings.json', MEMORY_WITH_ONE_OFF);
  const broken = '#!/bin/sh\n[ "$1" = --version ] && exec "$0.real" --version\necho "Out of order" >&2\nexit 1\n';
  const program = scratch.write('bin/claude', broken);
  fs.chmodSync(program, 0o755);
  fs.symlinkSync(binaryOf('claude-code'), `${program}.real`);
  scratch.env.PATH = `${path.dirname(program)}${path.delimiter}${scratch.env.PATH}`;
  const opened = await open();
  const { page } = opened;
  await connectAll(page);
  await button(page, 'Clients').click();
  const card = region(page, 'Verify');

  await button(card, 'Verify').click();
  await expect(card).toContainText('Nothing was compared');
  await expect(region(page, "The client's last output")).toContainText('Out of order');

  fs.renameSync(`${program}.real`, program);
  const before = scratch.snapshot();
  await button(card, 'Verify').click();
  await expect(card.getByRole('heading', { name: 'The figures match', exact: true })).toBeVisible();
  await expect(card.getByRole('row', { name: 'Whole request' }).getByRole('cell')).toHaveText([/\d/, /\d/]);
  await card.getByText('Matching').click();
  await expect(card.getByRole('row', { name: 'delete_entities' }).getByRole('cell')).toHaveText([
    'not sent',
    'not sent',
  ]);
  await expect(region(page, 'What it cannot see')).toBeVisible();
  const findings: string[] = [];
  await (await auditor(opened, findings))('verified');
  expect(findings).toEqual([]);
  expect(scratch.snapshot()).toEqual(before);
});
