import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { startXvfb } from '../support/xvfb.ts';
import { button, CLAUDE_JSON, claudeServers, draftBar, findSwitch, memory, startOf, test, total } from './app.ts';

/** Playwright's own keys go straight to the page, and never reach the menu. */
const press = (app, keyCode, ...modifiers) =>
  app.evaluate(({ BrowserWindow }, event) => BrowserWindow.getAllWindows()[0].webContents.sendInputEvent(event), {
    type: 'keyDown',
    keyCode,
    modifiers: [process.platform === 'darwin' ? 'meta' : 'control', ...modifiers],
  });
const placeOf = (app) =>
  app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    return { ...window.getBounds(), zoom: window.webContents.getZoomFactor() };
  });

// Only the active window takes a shortcut, and on a shared display other tests' windows take the focus.
let xvfb: ReturnType<typeof startXvfb> | undefined;
test.afterAll(() => xvfb?.stop());

test('shortcuts connect, search, review and export, and the window comes back as it was left', async ({
  scratch,
  open,
}) => {
  if (process.platform === 'linux') {
    xvfb ??= startXvfb();
    scratch.env.DISPLAY = await xvfb.display;
  }
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const { app, page } = await open();
  await expect(total(page)).toContainText('tokens unknown');
  await press(app, 'K');
  await expect(total(page)).not.toContainText('tokens unknown');

  await press(app, '4');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Budget');
  await press(app, 'F');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await (await findSwitch(page, 'read_graph')).click();
  await expect(draftBar(page)).toBeVisible();
  await press(app, 'S');
  await expect(button(page, 'Apply')).toBeVisible();
  await page.keyboard.press('Escape');

  // Playwright cannot work a native dialog, so this answers in its place.
  const saveTo = (filePath) =>
    app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, filePath);
  await saveTo(path.join(scratch.home, 'report.md'));
  await press(app, 'E', 'shift');
  await expect(page.getByText('Exported to ~/report.md. The draft is no part of it.')).toBeVisible();
  expect(scratch.read('home/report.md')).toContain('memory');
  await saveTo(path.join(scratch.home, 'missing', 'report.csv'));
  await button(page, 'Export report').click();
  await page.getByRole('menuitem', { name: 'As CSV…' }).click();
  await expect(page.getByRole('alert')).toContainText(
    'report.csv cannot be written: it is not there, or its folder is not (ENOENT)',
  );

  const place = { x: 70, y: 90, width: 800, height: 700 };
  await app.evaluate(({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0].setBounds(place), place);
  await press(app, '2');
  for (let step = 0; step < 5; step += 1) await press(app, '=');
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(400);
  await app.close();

  const again = await open();
  await expect(again.page.getByRole('heading', { level: 1 })).toContainText('Servers');
  expect(await placeOf(again.app)).toEqual({ ...place, zoom: 2 });
  expect((await again.page.getByRole('main').boundingBox()).width).toBeGreaterThan(330);
  await press(again.app, '0');
  await expect.poll(() => again.page.evaluate(() => innerWidth)).toBe(800);
});

test('a second launch, a dropped folder and Open Recent change the project, and leave the draft behind', async ({
  scratch,
  open,
}) => {
  const config = scratch.write(CLAUDE_JSON, claudeServers({}));
  const [shop, blog] = ['shop', 'blog'].map((name) => path.dirname(scratch.write(`${name}/README.md`, '')));
  const { app, page } = await open();
  const project = page.getByRole('button', { name: /^Project:/ });
  const launchAgain = async (...flags) => {
    const { executablePath, args, ...options } = await startOf(scratch, flags);
    return (await promisify(execFile)(executablePath, args, options)).stderr;
  };
  await (await findSwitch(page, 'WebFetch')).click();

  expect(await launchAgain('--counter', 'o200k')).toContain('open already');
  await expect(button(page, 'Counter: o200k')).toBeVisible();
  await expect(draftBar(page)).toContainText('1 change');
  await launchAgain('--project', '../shop');
  await expect(project).toContainText('shop');

  const session = await page.context().newCDPSession(page);
  const drop = async (...files) => {
    const drag = (type) =>
      session.send('Input.dispatchDragEvent', {
        type,
        x: 500,
        y: 300,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    await drag('dragEnter');
    await drag('dragOver');
    await expect(page.getByText('Drop a folder to open it')).toBeVisible();
    await drag('drop');
    await expect(page.getByText('Drop a folder to open it')).toBeHidden();
  };
  await drop(config);
  await expect(page.getByRole('alert')).toContainText(`${config} is not a folder`);
  await drop(shop, blog);
  await expect(page.getByRole('alert')).toContainText('Drop a single folder');
  await drop(blog);
  await expect(project).toContainText('blog');

  const recent = () =>
    app.evaluateHandle(({ Menu }) => {
      const file = Menu.getApplicationMenu().items.find(({ label }) => label.endsWith('File'));
      return file.submenu.items.find(({ label }) => label.endsWith('Recent')).submenu.items;
    });
  await expect
    .poll(async () => (await recent()).evaluate((items) => items.map(({ label }) => label.split(' ')[0])))
    .toEqual(['blog', 'shop', 'project']);
  await (await recent()).evaluate((items) => items[1].click());
  await expect(project).toContainText('shop');
});

test('a config file opens in the editor, unless that could run it or Tare never read it', async ({ scratch, open }) => {
  const config = scratch.write(CLAUDE_JSON, claudeServers({}));
  fs.symlinkSync(scratch.write('project/run.command', '{}'), path.join(scratch.project, '.mcp.json'));
  // With no bus to a file manager, both actions end at this opener.
  scratch.env.DBUS_SESSION_BUS_ADDRESS = 'disabled:';
  fs.chmodSync(scratch.write('bin/xdg-open', '#!/bin/sh\nrealpath "$1" >> "$HOME/opened"\n'), 0o755);
  scratch.env.PATH = `${scratch.root}/bin:${scratch.env.PATH}`;
  const { page } = await open();
  await button(page, 'Config files').click();

  await button(page, 'Open in editor: .mcp.json').click();
  await expect(page.locator('.toast')).toContainText('run.command, which is not named as a text file');
  const unread = scratch.write('home/notes.json', '{}');
  const refusal = await page.evaluate((file) => window.tare.openInEditor({ file }).catch(String), unread);
  expect(refusal).toContain('not among the files that Tare has read');

  await button(page, 'Open in editor: ~/.claude.json').click();
  await expect.poll(() => scratch.read('home/opened')).toBe(`${config}\n`);
  await button(page, 'Show in folder: ~/.claude.json').click();
  // Without a file manager's service, Electron 41 opens the folder above the file's own.
  const above = [scratch.home, scratch.root].map((folder) => `${config}\n${folder}\n`);
  await expect.poll(() => above.includes(scratch.read('home/opened'))).toBe(true);
});
