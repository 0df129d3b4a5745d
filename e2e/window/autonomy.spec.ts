import { expect } from '@playwright/test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { ROW_TITLES } from '../../shared/base/rows.ts';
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
  test,
  total,
  upfrontTokens,
} from './app.ts';

test('rows open, switch together and show what was turned off by hand', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write(LOCAL_SETTINGS, { permissions: { deny: ['mcp__memory__delete_entities'] } });
  const { page } = await open();
  await expect(page.locator('.section button[aria-expanded=false] b')).toHaveText(Object.values(ROW_TITLES));

  const byName = await findSwitch(page, 'delete_entities');
  await expect(byName).not.toBeChecked();
  await expect(page.getByRole('listitem').filter({ has: byName })).toContainText('tokens unknown');
  await page.getByRole('searchbox').clear();
  await connectAll(page);

  const row = page.getByRole('region', { name: 'Overwrite with no way back' });
  await row.getByRole('button', { name: /^Overwrite/, expanded: false }).click();
  await expect(row.getByText('off in settings.local.json')).toHaveAttribute('title', /mcp__memory__delete_entities/);
  await expect(row.getByRole('checkbox')).toHaveAttribute('aria-checked', 'mixed');
  await row.getByRole('checkbox').click();
  await expect(row).toContainText('No tool on');
  await expect(row.getByRole('switch', { checked: true })).toHaveCount(0);
  await button(page, 'Discard').click();
  await expect(row.getByRole('switch', { name: 'delete_relations' })).toBeChecked();
});

test("search matches, and a server's tools, switch together", async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ memory }));
  const { page } = await open('--client-version', '1.19.5');
  await connectAll(page);

  await page.getByRole('searchbox').fill('memory delete_');
  await expect(page.getByText('3 matches')).toBeVisible();
  await button(page, 'Switch matches off').click();
  await expect(draftBar(page)).toContainText('3 changes save');
  await button(page, 'Switch matches on').click();
  await expect(draftBar(page)).toBeHidden();

  await page.getByRole('searchbox').clear();
  await page.getByRole('radio', { name: 'By server' }).click();
  await page.getByRole('button', { name: /^memory/ }).click();
  await button(page, 'Keep only reading tools').click();
  const kept = page.getByRole('listitem').filter({ has: page.getByRole('switch', { checked: true }) });
  expect((await kept.locator('code').allTextContents()).toSorted()).toEqual([
    'open_nodes',
    'read_graph',
    'search_nodes',
  ]);
});

test('a tool shows the JSON that its figure counts, and moves to another row', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const { page } = await open('--counter', 'o200k');
  await connectAll(page);
  await page.getByRole('searchbox').fill('read_graph');
  await button(page, 'Details of read_graph').click();

  await page.getByRole('radio', { name: 'As sent' }).click();
  const json = await page.getByRole('region', { name: 'What the model gets' }).locator('pre').innerText();
  expect(JSON.parse(json).name).toBe('mcp__memory__read_graph');
  await expect(page.getByRole('definition').first()).toContainText(`~${countTokens(json)} tokens`);

  await button(page, 'Row: Read').click();
  await page.getByRole('menuitemradio', { name: 'Read sensitive data' }).click();
  await expect(button(page, 'Row: Read sensitive data')).toBeVisible();
  await button(page, 'Close').click();
  await expect(page.getByRole('region', { name: 'Read sensitive data' }).getByRole('switch')).toHaveAccessibleName(
    /read_graph/,
  );
});

test("an unknown model asks for its window's size, and the pickers keep or guard the draft", async ({
  scratch,
  open,
}) => {
  scratch.write(OPENCODE_JSON, { model: 'home/made', ...openCodeServers({}) });
  const { page } = await open('--client-version', '1.19.5');
  await expect(total(page)).toContainText('An estimate');
  await (await findSwitch(page, 'webfetch')).click();

  await button(page, "Set the window's size").click();
  await page.getByRole('textbox', { name: 'Tokens' }).fill('lots');
  await button(page, 'Set').click();
  await expect(page.getByRole('alert')).toContainText('Type a number of tokens');
  await page.getByRole('textbox', { name: 'Tokens' }).fill('32K');
  await button(page, 'Set').click();
  await expect(total(page)).toContainText('32 K window');

  const counted = await upfrontTokens(page);
  await page.getByRole('button', { name: 'Counter:' }).click();
  await page.getByRole('menuitemradio', { name: 'current Claude models' }).click();
  await expect.poll(() => upfrontTokens(page)).toBeGreaterThan(counted);
  await expect(draftBar(page)).toContainText('1 change saves');

  await page.getByRole('button', { name: 'Client:' }).click();
  await page.getByRole('menuitemradio', { name: 'Claude Code' }).click();
  await expect(page.getByRole('button', { name: 'Client: Claude Code' })).toBeVisible();
  await expect(draftBar(page)).toBeHidden();
});
