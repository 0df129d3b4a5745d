import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { DAY_MS } from '../../shared/budget/usage.ts';
import { configure } from '../clients/configure.ts';
import { captureIn } from '../clients/sample.ts';
import { markdown, memoryFile, prose, writeEveryKind, writeManySkills } from '../support/claude-items.ts';
import { claudeHistory } from '../support/histories.ts';
import { tare } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  draftBar,
  region,
  requestTokens,
  reviewAndApply,
  test,
  total,
} from './app.ts';

const itemSwitch = (page: Page, name: string) => page.getByRole('switch', { name, exact: true });

test('items show their text as text, and switch through Apply and undo', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  writeEveryKind(scratch);
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const markup = '<img src=x> \u001b[31m \u202egnp.exe';
  scratch.write('project/.claude/skills/odd/SKILL.md', markdown('description: <b>bold</b>', `${markup} ${secret}\n`));
  scratch.write('project/CLAUDE.md', `# Short\nOne line.\n\n# Long\n${prose('SHARED', 3)}\n@docs/style.md\n`);
  scratch.write('project/AGENTS.md', prose('FALLBACK', 80));
  const seen = [
    {
      type: 'attachment',
      attachment: { type: 'deferred_tools_delta', addedNames: ['mcp__claude_ai_Drive__find', 'Novel'] },
    },
    { type: 'assistant', timestamp: new Date().toISOString(), message: { usage: { input_tokens: 12_345 } } },
  ];
  scratch.write(
    memoryFile(scratch).replace('memory/MEMORY.md', 'last.jsonl'),
    seen.map((record) => `${JSON.stringify({ ...record, cwd: scratch.project })}\n`).join(''),
  );
  const before = scratch.snapshot();
  const { page } = await open('--counter', 'o200k');
  const dialog = page.getByRole('dialog');
  const listed = async () =>
    JSON.parse((await tare(scratch, ['list', '--json', '--counter', 'o200k'])).stdout).totals.request;
  await expect(total(page)).toContainText(/Instruction files ~.*System prompt ~/);
  await expect(total(page)).toContainText(/began with 12,345 tokens.*does not count: the tool Novel/);
  const saved = await requestTokens(page);
  expect(saved).toBe(await listed());

  await button(page, 'Skills & files').click();
  expect(await requestTokens(page)).toBe(saved);
  const names = await region(page, 'Instruction files').locator('code').allTextContents();
  expect(names[names.indexOf('CLAUDE.md') + 1]).toBe('docs/style.md');
  await expect(page.getByText('loads when a matching file is read')).toBeVisible();
  await expect(region(page, 'Seen in your last session').getByRole('switch')).toHaveAccessibleName(/Drive/);
  await button(page, 'Details of CLAUDE.md').click();
  await expect(region(page, 'Sections by weight').getByRole('listitem')).toHaveText([/^Long/, /^Short/]);
  await expect(region(page, 'What the model gets')).toContainText(/own words.*# Short/);
  await expect(button(dialog, 'Open in editor')).toBeVisible();
  await page.keyboard.press('Escape');

  await page.getByRole('searchbox').fill('skill');
  await expect(page.getByRole('img', { name: 'kit:lint (skill) has no switch' })).toHaveAttribute('title', /plugin/);
  await button(page, 'Details of odd').click();
  await expect(region(page, 'What the model gets').locator('pre')).toHaveText('- odd: <b>bold</b>');
  await expect(dialog.getByRole('definition').first()).toContainText(`~${countTokens('- odd: <b>bold</b>\n')} tokens`);
  await expect(region(page, 'What loads when it is used')).toContainText('<img src=x> \\u001b[31m \\u202egnp.exe ••••');
  for (const forbidden of [secret, '\u001b', '\u202e', '<img']) expect(await page.content()).not.toContain(forbidden);
  await itemSwitch(page, 'odd (skill)').click();
  await page.keyboard.press('Escape');
  await page.getByRole('searchbox').clear();

  // With CLAUDE.md gone, the client reads the larger AGENTS.md, which only the engine's figure knows.
  await itemSwitch(page, 'kit@shop (plugin)').click();
  await itemSwitch(page, 'CLAUDE.md (instruction file)').click();
  await expect(itemSwitch(page, 'docs/style.md (instruction file)')).not.toBeChecked();
  await expect(draftBar(page)).toContainText(/3 changes add.*AGENTS.md into the request/);
  const promised = await requestTokens(page);
  await reviewAndApply(page);
  await expect(draftBar(page)).toBeHidden();
  expect([await requestTokens(page), await listed()]).toEqual([promised, promised]);

  await button(page, 'Undo').click();
  await expect(itemSwitch(page, 'CLAUDE.md (instruction file)')).toBeChecked();
  await expect(button(page, 'Redo')).toBeEnabled();
  const inProject = (files) => Object.entries(files).filter(([file]) => file.startsWith('project/'));
  expect(inProject(scratch.snapshot())).toEqual(inProject(before));

  writeManySkills(scratch, 600);
  await expect(page.getByPlaceholder(/^Search 6\d\d items/)).toBeVisible();
  await page.getByRole('searchbox').fill('skill small');
  await expect(page.getByText('no room').first()).toBeVisible();
  expect(await page.getByRole('switch').count()).toBeLessThan(80);
  await button(page, 'Switch matches off').click();
  await button(page, 'Review changes').click();
  await expect(dialog.getByRole('list', { name: 'Settings' }).getByRole('listitem')).toHaveText([/^60\d skills \(/]);
});

test("the opening page's first saving makes the real request that much smaller", async ({ scratch, open }) => {
  configure(scratch, 'claude-code', { servers: {} });
  const agent = scratch.write(
    'project/.claude/agents/idle.md',
    markdown(`name: idle\ndescription: ${prose('IDLE', 500)}`),
  );
  // One that has just been written would count as new, and not as unused.
  const longAgo = new Date(Date.now() - 40 * DAY_MS);
  fs.utimesSync(agent, longAgo, longAgo);
  claudeHistory(scratch, ['Agent']);
  const request = async () => {
    const { text, tools } = await captureIn(scratch, 'claude-code');
    return { text, tokens: tools.reduce((sum, { json }) => sum + countTokens(json), countTokens(text)) };
  };
  const before = await request();
  expect(before.text).toContain('IDLE');

  const { page } = await open('--counter', 'o200k');
  const first = region(page, 'Biggest savings').getByRole('listitem').first();
  await expect(first).toContainText(/subagent idle was never used.*no call in 10 days/);
  await expect(button(first, 'Switch off')).toBeEnabled();
  const promised = Number((await first.locator('[title]').getAttribute('title'))?.replace(/\D/g, ''));
  await button(first, 'Switch off').click();
  await reviewAndApply(page);
  await expect(region(page, 'Biggest savings')).not.toContainText('subagent idle');

  const after = await request();
  expect(after.text).not.toContain('IDLE');
  expect(Math.abs(before.tokens - after.tokens - promised)).toBeLessThan(promised * 0.02);
});
