import path from 'node:path';
import { expect } from '@playwright/test';
import { REPOSITORY } from '../support/scratch.ts';
import { button, CLAUDE_JSON, findSwitch, LOCAL_SETTINGS, openServers, reviewAndApply, test } from './app.ts';

const LISTING_SERVER = path.join(REPOSITORY, 'e2e', 'clients', 'listing-server.js');
const inputSchema = { type: 'object' };

test("a server's text is plain text, any name is ordinary, and no secret reaches the page", async ({
  scratch,
  open,
}) => {
  const tools = [
    { name: '__proto__', description: '<img src=x> <b>bold</b> \u001b[31mred \u202egnp.exe', inputSchema },
    { name: 'long_one', description: 'Many words. '.repeat(600), inputSchema },
    {
      name: 'bad_one',
      description: 'Its schema is wrong.',
      inputSchema: { type: 'object', properties: { a: { type: 'text' } } },
    },
  ];
  const listing = `process.argv[2] = ${JSON.stringify(JSON.stringify({ tools }))}; import(${JSON.stringify(LISTING_SERVER)});`;
  const leak = 'console.error("<i>\\u001b[2J\\u202e", process.env.API_KEY, ...process.argv.slice(2)); process.exit(1);';
  const local = (file, script) => ({
    command: process.execPath,
    args: [scratch.write(file, script), '--token', 'hush-argument'],
    env: { API_KEY: 'hush-variable' },
  });
  const remote = {
    type: 'http',
    url: 'http://me:hush-password@127.0.0.1/mcp?api_key=hush-query',
    headers: { Authorization: 'Bearer hush-header' },
  };
  scratch.write(CLAUDE_JSON, {
    mcpServers: {
      constructor: local('listing.cjs', listing),
      ['__proto__']: remote,
      leaky: local('leaky.cjs', leak),
      remote,
    },
  });
  const { page } = await open();
  const expectClean = async () => {
    const fields = await page.locator('input, textarea').evaluateAll((all) => all.map((field) => field.value));
    const everything = [await page.content(), ...fields].join();
    for (const forbidden of ['hush-', '\u001b', '\u202e']) expect(everything).not.toContain(forbidden);
    await expect(page.locator('img, i')).toHaveCount(0);
  };

  await expect(page.getByRole('note')).toContainText('Claude Code skips a server of this name: "__proto__"');
  await button(page, 'Connect constructor').click();
  await button(page, 'Connect leaky').click();
  await expect(page.getByRole('listitem', { name: 'leaky' })).toContainText(/<i>.*\\u202e •••• --token ••••/);
  await page.getByRole('searchbox').fill('constructor');
  await expect(page.getByText('<img src=x> <b>bold</b> \\u001b[31mred \\u202egnp.exe')).toBeVisible();
  await expect(page.getByText('cut', { exact: true })).toHaveAttribute('title', /description cut at/);
  await expect(page.getByText('dropped', { exact: true })).toBeVisible();
  await button(page, 'Details of __proto__').click();
  await expect(page.getByRole('dialog')).toContainText('mcp__constructor____proto__');
  await expectClean();
  await page.keyboard.press('Escape');
  await (await findSwitch(page, '__proto__')).click();
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').permissions.deny).toEqual(['mcp__constructor____proto__']);

  await openServers(page);
  for (const name of ['constructor', 'remote']) {
    await button(page, `Move ${name}`).click();
    await page.getByRole('menuitemradio', { name: 'only me' }).click();
    await expect(page.getByRole('dialog')).toContainText('Writes');
    await expectClean();
    await button(page, 'Save to draft').click();
  }
  await button(page, 'Remove leaky').click();
  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled();
  await expectClean();
  await button(page, 'Apply').click();
  await button(page, 'History').click();
  await page.getByRole('list', { name: 'Changes' }).getByRole('button', { expanded: false }).first().click();
  await expect(page.getByRole('region', { name: 'Changes to ~/.claude.json' })).toContainText('••••');
  await expectClean();
  const { mcpServers, projects } = JSON.parse(scratch.read(CLAUDE_JSON) ?? '');
  expect(Object.entries(mcpServers)).toEqual([['__proto__', remote]]);
  expect(Object.entries(projects[scratch.project].mcpServers)).toEqual([
    ['constructor', local('listing.cjs', listing)],
    ['remote', remote],
  ]);
});
