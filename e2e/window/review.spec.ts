import { expect } from '@playwright/test';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  findSwitch,
  LOCAL_SETTINGS,
  memory,
  OPENCODE_JSON,
  openCodeServers,
  reviewAndApply,
  test,
  upfrontTokens,
} from './app.ts';

const USER_SETTINGS = 'home/.claude/settings.json';

test('a refusal names the file in the way, and its offer gets past it', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write(USER_SETTINGS, { permissions: { deny: ['mcp__memory__read_graph', 'WebSearch'] } });
  const { page } = await open();
  await connectAll(page);
  await (await findSwitch(page, 'read_graph')).click();
  await button(page, 'Review changes').click();

  const refusal = page.getByRole('dialog').getByRole('note');
  await expect(refusal).toContainText('~/.claude/settings.json');
  await expect(button(page, 'Apply')).toBeDisabled();
  await refusal.getByRole('button', { name: 'Change it for all my projects' }).click();
  await expect(page.getByRole('region', { name: 'Changes to ~/.claude/settings.json' })).toBeVisible();
  await button(page, 'Apply').click();
  await expect(button(page, 'Undo')).toBeVisible();
  expect(JSON.parse(scratch.read(USER_SETTINGS) ?? '').permissions.deny).toEqual(['WebSearch']);
});

test('nothing is written when the files have moved under the review', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await (await findSwitch(page, 'WebSearch')).click();
  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled();

  const halfTyped = '{ "permissions": { "deny": ["NotebookEdit"';
  scratch.write(LOCAL_SETTINGS, halfTyped);
  await button(page, 'Apply').click();
  await expect(page.getByRole('alert')).toContainText('nothing was written');
  await expect(button(page, 'Apply')).toBeDisabled();
  expect(scratch.read(LOCAL_SETTINGS)).toBe(halfTyped);

  scratch.write(LOCAL_SETTINGS, `${halfTyped}] } }`);
  await button(page, 'Apply').click();
  await expect(button(page, 'Undo')).toBeVisible();
  const { deny } = JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').permissions;
  expect(deny).toEqual(['NotebookEdit', 'WebFetch', 'WebSearch']);
});

test('a file that the team shares is named as such before it is written', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await page.getByRole('button', { name: 'Save to' }).click();
  await page.getByRole('menuitemradio', { name: 'reaches the team' }).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('region', { name: 'Changes to .claude/settings.json' })).toContainText(
    'reaches the team',
  );
});

test('a server that a policy stops weighs the same before and after Apply', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ everything: REFERENCE_SERVERS.everything }));
  const { page } = await open('--client-version', '2.2.5');
  await connectAll(page);
  await page.getByRole('radio', { name: 'By server' }).click();
  await page.getByRole('switch', { name: 'Server everything' }).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('mcp.use');
  await button(page, 'Keep editing').click();
  const promised = await upfrontTokens(page);

  await reviewAndApply(page);
  await expect(page.getByRole('switch', { name: 'Server everything' })).not.toBeChecked();
  expect(await upfrontTokens(page)).toBe(promised);
});
