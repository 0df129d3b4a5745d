import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect } from '@playwright/test';
import { REQUESTS } from '../../shared/ipc.ts';
import { button, CLAUDE_JSON, claudeServers, findSwitch, isRunning, pidIn, silentServer, test, total } from './app.ts';

test('the page has no Node, only the named operations, and their arguments are checked', async ({ scratch, open }) => {
  const { app, page } = await open();
  await expect(button(page, 'Try the demo')).toBeVisible();

  expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([]);
  expect(await page.evaluate(() => Object.keys(window.tare).sort())).toEqual(
    [...Object.keys(REQUESTS), 'onView', 'onCommand', 'pathOf'].sort(),
  );
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ contextIsolation: true, sandbox: true, nodeIntegration: false });

  const refusal = await page.evaluate(() => window.tare.undo({ id: 7 }).catch((error) => error.message));
  expect(refusal).toBe('The request "undo" has a bad argument: id.');
  expect(await app.evaluate(({ app }) => app.getPath('userData'))).toBe(path.join(scratch.env.TARE_HOME, 'window'));
});

test('the page cannot navigate, open a window, fetch, run inline script or get a permission', async ({ open }) => {
  const visits = [];
  const site = http.createServer((request, response) => response.end(String(visits.push(request.url))));
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${site.address().port}/`;
  const { app, page, errors } = await open();
  await expect(button(page, 'Try the demo')).toBeVisible();
  const home = page.url();

  const outcomes = await page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return {
      ran: 'ran' in window,
      opened: window.open(url) !== null,
      fetched: await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      notifications: await Notification.requestPermission(),
    };
  }, url);
  expect(outcomes).toEqual({ ran: false, opened: false, fetched: false, notifications: 'denied' });
  expect(errors.splice(0).join('\n')).toContain('Content Security Policy');

  const navigation = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return new Promise((resolve) => {
      webContents.once('will-frame-navigate', (event) => resolve({ refused: event.defaultPrevented }));
      webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    });
  }, url);
  expect(navigation).toEqual({ refused: true });
  expect(app.windows().map((window) => window.url())).toEqual([home]);
  expect(visits).toEqual([]);
  site.close();
});

test('closing the window asks first where the draft cannot be kept', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  scratch.write('tare/drafts.json', '{');
  const { app, page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await expect(page.getByRole('alert')).toContainText(/will not outlast a quit.*drafts\.json is damaged/);

  // Playwright cannot press a native dialog's buttons, so this answers in its place.
  const closeAndAnswer = (answer) =>
    app.evaluate(
      ({ BrowserWindow, dialog }, answer) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (_window, { message, buttons }) => {
            resolve(message);
            await new Promise((resume) => setImmediate(resume));
            return { response: buttons.indexOf(answer) };
          };
          BrowserWindow.getAllWindows()[0].close();
        }),
      answer,
    );
  expect(await closeAndAnswer('Keep editing')).toBe('Close Tare, though 1 change cannot be kept whole?');
  await expect(total(page)).toBeVisible();

  const closed = app.waitForEvent('close');
  await closeAndAnswer('Close anyway');
  await closed;
  expect(fs.readdirSync(scratch.project)).toEqual(['.git']);
});

for (const ending of ['quit', 'SIGINT', 'SIGTERM']) {
  test(`no server outlives Tare after ${ending}, even with a draft open`, async ({ scratch, open }) => {
    const pidFile = path.join(scratch.root, 'pid');
    scratch.write(CLAUDE_JSON, claudeServers({ silent: silentServer(pidFile) }));
    const { app, page } = await open();
    await (await findSwitch(page, 'WebFetch')).click();
    await button(page, 'Connect all').click();
    const server = await pidIn(pidFile);
    expect(isRunning(server)).toBe(true);

    const exit = once(app.process(), 'exit');
    if (ending === 'quit') await app.close();
    else app.process().kill(ending);
    expect(await exit).toEqual([0, null]);
    // A process that has ended keeps its ID until the system reaps it.
    await expect.poll(() => isRunning(server)).toBe(false);
  });
}
