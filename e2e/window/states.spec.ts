import fs from 'node:fs';
import { expect } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { tare } from '../support/scratch.ts';
import { TANGLES, tangledTool } from '../support/tangled-schemas.ts';
import { flagsFor } from '../support/workbench.ts';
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
  reviewAndApply,
  stopEngine,
  test,
  total,
} from './app.ts';

test('a config that does not parse is shown with its place, and is never written', async ({ scratch, open }) => {
  const broken = '{\n  "permissions": oops\n}\n';
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write(LOCAL_SETTINGS, broken);
  const { page } = await open();
  await expect(page.getByRole('main')).toContainText('.claude/settings.local.json:2:18');

  await (await findSwitch(page, 'WebFetch')).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('settings.local.json');
  await expect(button(page, 'Apply')).toBeDisabled();
  expect(scratch.read(LOCAL_SETTINGS)).toBe(broken);
});

test('with no config, the window says where it looked and offers the demo', async ({ open }) => {
  const { page } = await open();
  const lookedIn = page.getByRole('region', { name: 'Where Tare looked' });
  await expect(lookedIn).toContainText('~/.claude.json');
  await expect(lookedIn).toContainText('~/.config/opencode');

  await button(page, 'Try the demo').click();
  await connectAll(page);
  for (const server of ['filesystem', 'memory', 'everything']) await expect(total(page)).toContainText(`${server} ~`);

  await button(page, 'Leave the demo').click();
  await expect(lookedIn).toBeVisible();
});

test('a wrong argument is explained in the window', async ({ open }) => {
  const { page } = await open('--client', 'notepad');
  await expect(page.getByRole('alert')).toContainText('notepad');
});

test('the window says so when the engine dies, and goes on with the same draft', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { app, page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();

  await stopEngine({ app, page });
  await expect(page.getByRole('alert').first()).toContainText('engine stopped');
  // A request in the background must not restart it, and so take the message away.
  await expect(page.evaluate(() => window.tare.getHistory({}))).rejects.toThrow('engine stopped');

  await button(page, 'Try again').click();
  await expect(draftBar(page)).toContainText('1 change');
});

test('an engine that dies during Apply leaves no lock for the terminal or for itself', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const clientsLock = `${scratch.write(LOCAL_SETTINGS, {})}.lock`;
  const { app, page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled();
  // Apply waits for this, with the journal's lock in hand.
  fs.mkdirSync(clientsLock);
  await button(page, 'Apply').click();
  await expect.poll(() => scratch.read('tare/pending.json')).not.toBeNull();
  await stopEngine({ app, page });
  fs.rmdirSync(clientsLock);

  await expect.poll(() => scratch.read('tare/journal.json.lock')).toBeNull();
  expect(await tare(scratch, ['off', '--builtin', 'WebSearch', '--client=claude-code'])).toMatchObject({ status: 0 });
  await button(page, 'Try again').click();
  await expect(page.getByRole('dialog')).toContainText('WebSearch');
  await button(page, 'Apply').click();
  await expect.poll(() => scratch.read(LOCAL_SETTINGS)).toMatch(/WebSearch[\s\S]*WebFetch/);
});

test('a damaged journal or team file stops only what needs it', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write('tare/journal.json', '{"version": 1, "entr');
  scratch.write('project/.tare.json', '{"budget": 5,,');
  const { page } = await open();
  await connectAll(page);
  await expect(page.getByRole('main')).toContainText('cannot tell whether new ones have arrived');

  await page.getByRole('button', { name: /^Profiles/ }).click();
  await button(page, 'Save the present switches').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('full');
  await button(page, 'Save').click();
  await expect.poll(() => scratch.read('tare/profiles.json')).toContain('full');

  await page.getByRole('button', { name: /^History/ }).click();
  await expect(page.getByRole('main')).toContainText('journal.json is damaged');

  await page.getByRole('button', { name: /^Autonomy/ }).click();
  await (await findSwitch(page, 'WebFetch')).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('journal.json is damaged');
  expect(scratch.read('tare/journal.json')).toBe('{"version": 1, "entr');
});

test('a schema that never ends is named, and the page stays in use', async ({ scratch, open }) => {
  const tools = [tangledTool('tangle', TANGLES['all refer to each other'] ?? {})];
  scratch.write(OPENCODE_JSON, openCodeServers({ s: listingServer({ tools }) }));
  const { page } = await open(...flagsFor('opencode-2'));
  await connectAll(page);
  await expect(page.getByRole('main')).toContainText('s cannot be priced in full');
  await (await findSwitch(page, 'tangle')).click();
  await reviewAndApply(page);
  await expect(page.getByRole('main')).not.toContainText('cannot be priced');
});

test('the window opens on damaged settings, says so, and goes on once they are moved away', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const file = scratch.write('tare/settings.json', '{"version": 1, "rec');
  const { page } = await open();
  await expect(page.locator('body')).toContainText('settings.json is damaged');
  expect(scratch.read('tare/settings.json')).toBe('{"version": 1, "rec');
  fs.renameSync(file, `${file}.old`);
  await expect(page.getByRole('main')).toContainText('memory');
});
