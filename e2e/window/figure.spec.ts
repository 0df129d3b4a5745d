import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { formatShort } from '../../shared/inventory/format.ts';
import { claudeHistory } from '../support/histories.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { Workbench } from '../support/workbench.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  findSwitch,
  LOCAL_SETTINGS,
  memory,
  OPENCODE_JSON,
  openCodeServers,
  openServers,
  region,
  reviewAndApply,
  test,
  total,
  upfrontTokens,
} from './app.ts';

test("a row's switch leaves ToolSearch alone, and its own names what it ends", async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory, files: REFERENCE_SERVERS.filesystem }));
  const { page } = await open();
  await connectAll(page);
  const row = page.getByRole('checkbox', { name: 'All tools in Read', exact: true });
  await row.click();
  await expect(row).not.toBeChecked();
  await expect(draftBar(page)).toContainText(/changes add.*With Skill off, Workflow has a longer description/);
  await expect(region(page, 'Read')).toContainText(/tools on · ~\d+\stokens up front/);
  await (await findSwitch(page, 'Skill')).first().click();
  await expect(draftBar(page)).toContainText('changes save');
  await expect(total(page)).toContainText('If all were loaded');
  await button(page, 'Discard').click();

  await (await findSwitch(page, 'ToolSearch')).first().click();
  await expect(draftBar(page)).toContainText(/1 change adds.*With ToolSearch off, tool search ends/);
  await expect(draftBar(page)).not.toContainText('Little up front');
  const promised = await upfrontTokens(page);
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('Every request grows by');
  await button(page, 'Apply').click();
  await expect(draftBar(page)).toBeHidden();
  expect(await upfrontTokens(page)).toBe(promised);
});

test("the total, a profile's card and the open client's row have the figure after Apply", async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ files: REFERENCE_SERVERS.filesystem }));
  const on = ['read_text_file', 'read_multiple_files', 'list_directory', 'search_files', 'write_file', 'edit_file'];
  scratch.write('project/.tare.json', { profiles: { few: { newTools: 'off', servers: [{ name: 'files', on }] } } });
  const { page } = await open('--client-version', '1.19.5');
  const dialog = page.getByRole('dialog');
  const go = (name) => page.getByRole('button', { name: new RegExp(`^${name}`) }).click();
  const builtIns = await upfrontTokens(page);
  await connectAll(page);
  await openServers(page);
  await button(page, 'Slim files').click();
  await dialog.getByRole('radio', { name: /^Group/ }).click();
  await button(dialog, 'Add to draft').click();
  await expect(draftBar(page)).toContainText('1 change saves');
  await go('Autonomy');
  const grouped = await upfrontTokens(page);
  await reviewAndApply(page);
  expect(await upfrontTokens(page)).toBe(grouped);

  await go('Clients');
  await expect(region(page, 'Every client').locator('[data-open=true] b').last()).toHaveText(
    `~${formatShort(grouped - builtIns)}`,
  );

  await go('Profiles');
  const card = page.getByRole('listitem', { name: 'few (team)' });
  await expect(card).toContainText('Grouping stops for 6 tools of files');
  const said = await card.innerText();
  await button(card, 'Use few').click();
  await expect(dialog).toContainText('Grouping stops');
  await button(dialog, 'Apply').click();
  await expect(draftBar(page)).toBeHidden();
  await go('Autonomy');
  expect(said).toContain(`~${formatShort((await upfrontTokens(page)) - builtIns)} tokens`);
});

test('Slim, advice, a profile and loading on demand each say what they really do', async ({ scratch, open }) => {
  const tools = (length, noun = 'item') =>
    Array.from({ length }, (_, at) => ({
      name: `get_${noun}_${at}`,
      description: 'Gets an item. '.repeat(100),
      inputSchema: { type: 'object' },
    }));
  const tree = path.join(scratch.root, 'tree');
  for (const args of [['init'], ['commit', '--allow-empty', '-m', 'Start'], ['worktree', 'add', tree]]) {
    const options = { cwd: scratch.project, env: { ...scratch.env, PATH: process.env.PATH }, stdio: 'ignore' } as const;
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], options);
  }
  const bench = new Workbench(scratch, 'claude-code');
  scratch.write(CLAUDE_JSON, claudeServers({ one: ['one'] }));
  await bench.listed(tools(9, 'note'));
  scratch.write(CLAUDE_JSON, claudeServers({ two: ['two'], wiki: ['wiki'] }));
  await bench.listed(tools(9));
  scratch.write(CLAUDE_JSON, claudeServers({ one: ['one'], two: ['two'], wiki: ['wiki'] }));
  scratch.write(LOCAL_SETTINGS, { env: { ENABLE_TOOL_SEARCH: 'false' } });
  const twin = { name: 'twin', mcpServers: { copy: { command: 'one' } } };
  scratch.write('home/.claude/skills/twin/.claude-plugin/plugin.json', twin);
  scratch.write('project/.tare.json', { profiles: { less: { servers: [{ name: 'two', enabled: false }] } } });
  claudeHistory(scratch, ['mcp__two__get_item_0', 'mcp__wiki__get_item_0', 'mcp__wiki__get_item_1']);
  scratch.write(OPENCODE_JSON, openCodeServers({ many: ['many'] }));
  await new Workbench(scratch, 'opencode-2').listed(tools(138));
  const program = scratch.write('bin/opencode', '#!/bin/sh\nexit 1\n');
  fs.chmodSync(program, 0o755);
  scratch.env.PATH = `${path.dirname(program)}${path.delimiter}${scratch.env.PATH}`;
  const { page } = await open('--client', 'claude-code');
  const dialog = page.getByRole('dialog');
  const go = (name) => page.getByRole('button', { name: new RegExp(`^${name}`) }).click();

  await openServers(page);
  await button(page, 'Slim one').click();
  const brief = dialog.getByRole('radio', { name: /^Brief/ });
  await brief.click();
  await expect(brief).toContainText('saving unknown');
  await button(dialog, 'Add to draft').click();
  await expect(draftBar(page)).toContainText(/tokens unknown.*plugin:twin:copy, is then loaded/);
  await button(page, 'Discard').click();

  await go('Budget');
  await region(page, 'Advice').getByRole('button', { name: 'Show all' }).click();
  await expect(region(page, 'Advice')).toContainText(/two repeats 9 tools of wiki.*Not the 1 other that you call/);
  // Switching it off would only wake the plugin's copy.
  await expect(region(page, 'Advice')).not.toContainText('one was never called');
  await go('Profiles');
  await button(page, 'Use less').click();
  await expect(dialog).toContainText(new RegExp(`This also holds.*${tree}`));
  await button(dialog, 'Keep editing').click();

  await page.getByRole('button', { name: 'Client:' }).click();
  await page.getByRole('menuitemradio', { name: 'OpenCode' }).click();
  await expect(page.getByText('the version of OpenCode is unknown')).toBeVisible();
  await go('Budget');
  const question = /a question takes ~([\d.]+)\sK/.exec(
    await page.getByText('Loading on demand pays').locator('..').innerText(),
  );
  // The catalog is capped. A line for every tool would take several times this.
  expect(Number(question?.[1])).toBeLessThan(40);
});
