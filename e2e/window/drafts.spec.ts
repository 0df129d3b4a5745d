import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { TOOLS } from '../support/people.ts';
import { Workbench } from '../support/workbench.ts';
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

const CONFIG = JSON.stringify(claudeServers({ notes: ['notes-server'] }));

test('a draft outlasts broken files, second thoughts, a move and a quit', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, CONFIG);
  await new Workbench(scratch, 'claude-code').listed(TOOLS);
  const { app, page } = await open();
  const dialog = page.getByRole('dialog');
  await (await findSwitch(page, 'erase')).click();
  const write = (await findSwitch(page, 'write')).and(page.getByLabel('(notes)'));
  await page.getByRole('button', { name: /^When called, write/ }).click();
  await write.click();
  await write.click();
  await expect(draftBar(page)).toContainText('2 changes');
  await expect(page.getByRole('button', { name: /^When called, write/ })).toContainText('Runs');

  await button(page, 'Review changes').dblclick({ delay: 60 });
  for (const broken of [CONFIG.replace(':', ''), CONFIG.replace('command', 'comand'), '']) {
    scratch.write(CLAUDE_JSON, broken);
    await expect(dialog).toContainText(/will wait.*\.claude\.json/);
    scratch.write(CLAUDE_JSON, CONFIG);
    await expect(dialog).toContainText('run without asking?');
  }
  await page.mouse.click(5, 5);
  await expect(dialog).toBeHidden();

  await openServers(page);
  await button(page, 'Remove notes').click();
  await expect(draftBar(page)).toContainText('1 change');
  await page.getByRole('button', { name: 'Keep notes' }).click();
  await expect(draftBar(page)).toContainText('2 changes');

  const moveTo = (choice) =>
    app.evaluate(({ BrowserWindow }, choice) => {
      BrowserWindow.getAllWindows()[0].webContents.send('tare:command', { kind: 'move', choice });
    }, choice);
  await moveTo({ project: path.join(scratch.root, 'gone') });
  await expect(page.getByRole('alert')).toContainText('is gone');
  await button(page, 'Dismiss').click();
  await moveTo({ clientVersion: '2.0.0' });
  await moveTo({ project: scratch.home });
  await expect(draftBar(page)).toBeHidden();
  await moveTo({ project: scratch.project, clientVersion: null });
  await expect(draftBar(page)).toContainText('2 changes');

  await button(page, 'Paste from a README').click();
  await page.getByLabel('Snippet').fill(JSON.stringify(claudeServers({ one: ['a'], two: ['b'] })));
  await page.keyboard.press('Escape');
  await button(dialog, 'Keep editing').click();
  await button(dialog, 'Continue').click();
  await button(dialog, 'Add to draft').dblclick({ delay: 200 });
  await expect(dialog).toContainText('2 of 2');
  await button(dialog, 'Cancel').click();
  await expect.poll(() => scratch.read('tare/drafts.json')).toContain('"one"');
  await app.close();

  await expect(draftBar((await open()).page)).toContainText('3 changes');
});

test('a switch during a slow Apply stays drafted, two clicks undo one change, and Redo makes it again', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const denied = () => JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '{}').permissions?.deny;
  const { app, page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await button(page, 'Review changes').click();
  // Apply waits for as long as another Tare holds the journal.
  const lock = scratch.write('tare/journal.json.lock', String(process.pid));
  await button(page, 'Apply').click();
  await button(page, 'Keep editing').click();
  await (await findSwitch(page, 'WebSearch')).click();
  fs.rmSync(lock);
  await expect(page.getByText(/^Saved\. /)).toBeVisible();
  await expect(draftBar(page)).toContainText('1 change');
  await reviewAndApply(page);

  await button(page, 'Undo').evaluate(async (undo: HTMLElement) => {
    undo.click();
    await new Promise((resume) => setTimeout(resume, 400));
    undo.click();
  });
  await expect(button(page, 'Redo')).toBeEnabled();
  expect(denied()).toEqual(['WebFetch']);
  await app.evaluate(({ Menu }) => {
    const edit = Menu.getApplicationMenu().items.find(({ label }) => label.endsWith('Edit'));
    edit.submenu.items.find(({ label }) => label.startsWith('Redo C')).click();
  });
  await expect.poll(denied).toEqual(['WebFetch', 'WebSearch']);
  await expect(button(page, 'Redo')).toBeHidden();
});
