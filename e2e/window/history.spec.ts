import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { tare } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  draftBar,
  findSwitch,
  LOCAL_SETTINGS,
  openServers,
  reviewAndApply,
  test,
} from './app.ts';

const denied = (scratch) => JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').permissions.deny;

test('History lists every change, undoes an older one, and says why it cannot', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ notes: ['first'] }));
  const { page } = await open();
  await button(page, 'History').click();
  await expect(page.getByText('No changes yet')).toBeVisible();

  const other = path.join(scratch.root, 'other');
  fs.mkdirSync(other);
  await tare(scratch, ['off', '--builtin', 'NotebookEdit', '--project', other]);
  const items = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(items).toContainText([other]);

  await button(page, 'Autonomy').click();
  await (await findSwitch(page, 'WebFetch')).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('region', { name: 'Changes to .git/info/exclude' })).toContainText('out of commits');
  await button(page, 'Apply').click();
  await (await findSwitch(page, 'WebSearch')).click();
  await reviewAndApply(page);
  await expect(page.getByRole('button', { name: 'Undo' })).toHaveCount(1);
  expect(scratch.read('project/.git/info/exclude')).toContain('settings.local.json');
  await openServers(page);
  await button(page, 'Edit notes').click();
  await page.getByLabel('Command').fill('second');
  await button(page, 'Save to draft').click();
  await reviewAndApply(page);

  await button(page, 'History').click();
  await expect(items).toContainText(['Changed the server notes', 'WebSearch', 'WebFetch', 'NotebookEdit']);
  await page.getByRole('radio', { name: 'This project' }).click();
  await expect(items).toHaveCount(3);
  const older = items.filter({ hasText: 'Switched off WebFetch' });
  await older.getByRole('button', { expanded: false }).click();
  await expect(older).toContainText('Claude Code');
  await expect(older.getByRole('region', { name: 'settings.local.json' })).toContainText('"WebFetch"');
  await older.getByRole('button', { name: 'Undo' }).click();
  await expect(older).toContainText('undone');
  expect(denied(scratch)).toEqual(['WebSearch']);

  const byHand = scratch.read(CLAUDE_JSON)?.replace('second', 'third') ?? '';
  scratch.write(CLAUDE_JSON, byHand);
  await items.first().getByRole('button', { name: 'Undo' }).click();
  await expect(items.first().getByRole('alert')).toContainText(/Cannot undo: in ~\/\.claude\.json.*would be lost/);
  expect(scratch.read(CLAUDE_JSON)).toBe(byHand);
});

test('hand edits show, keep the draft, survive Apply, and bring the review back only if they matter', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  scratch.write(LOCAL_SETTINGS, { permissions: { deny: [] } });
  const { page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  const notebook = await findSwitch(page, 'NotebookEdit');
  await expect(notebook).toBeChecked();
  scratch.write(LOCAL_SETTINGS, { permissions: { deny: ['NotebookEdit'] } });
  await expect(notebook).not.toBeChecked();
  await expect(draftBar(page)).toContainText('1 change');

  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled();
  scratch.write(LOCAL_SETTINGS, { cleanupPeriodDays: 7, permissions: { deny: ['NotebookEdit'] } });
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').cleanupPeriodDays).toBe(7);
  expect(denied(scratch)).toEqual(['NotebookEdit', 'WebFetch']);

  await openServers(page);
  await button(page, 'Add a server').click();
  await page.getByLabel('Name', { exact: true }).fill('notes');
  await page.getByLabel('Command').fill('mine');
  await page.getByRole('radio', { name: 'All my projects' }).click();
  await button(page, 'Add to draft').click();
  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled();
  scratch.write(CLAUDE_JSON, claudeServers({ notes: ['by-hand'] }));
  await button(page, 'Apply').click();
  await expect(page.getByRole('alert')).toContainText('nothing was written');
  await expect(page.getByRole('dialog')).toContainText('already has an entry of that name');
  expect(JSON.parse(scratch.read(CLAUDE_JSON) ?? '')).toEqual(claudeServers({ notes: ['by-hand'] }));
});
