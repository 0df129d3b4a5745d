import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { joinWords } from '../../shared/snippets/words.ts';
import { tare } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  isRunning,
  memory,
  OPENCODE_JSON,
  openServers,
  pidIn,
  requestTokens,
  reviewAndApply,
  silentServer,
  test,
} from './app.ts';

const SECRET = 'swordfish-42';

async function paste(page, text) {
  await button(page, 'Paste from a README').click();
  await page.getByLabel('Snippet').fill(text);
}

test('a pasted server is priced before it is saved, and then weighs what was promised', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const before = scratch.snapshot();
  const { page } = await open();
  const builtInsOnly = await requestTokens(page);
  const dialog = page.getByRole('dialog');
  await openServers(page);

  await paste(page, '{\n  "memory": { "command": "npx" "args": [] }\n}');
  await expect(dialog).toContainText('Line 2, column 32: a comma is missing');
  await expect(button(page, 'Continue')).toBeDisabled();
  const lines = [
    `claude mcp add -s project memory -e API_KEY=${SECRET} \\\n  -- ${joinWords(memory)}`,
    'claude mcp add -t http other http://127.0.0.1/mcp --client-secret',
  ];
  await page.getByLabel('Snippet').fill(lines.join('\n'));
  await expect(dialog).toContainText('Found 2 servers: memory and other.');
  await button(page, 'Continue').click();

  await button(page, 'Add to draft').click();
  await expect(dialog.getByRole('alert')).toContainText(/API_KEY looks secret.*reaches your team/);
  await page.getByRole('radio', { name: 'All my projects' }).click();
  await expect(dialog).toContainText('Writes ~/.claude.json');
  const cost = page.getByRole('region', { name: 'Cost' });
  await expect(cost).toContainText('tokens unknown');
  await button(cost, 'Connect').click();
  await expect(cost).toContainText(/connected · 9 tools · ~\d+ tokens · ~.* if loaded/);
  await expect(cost).toContainText('On top of that, Claude Code adds');
  await button(page, 'Add to draft').click();
  await expect(dialog).toContainText('Left out of the snippet: --client-secret');
  await page.getByLabel('Name', { exact: true }).fill('memory');
  await button(page, 'Add to draft').click();
  await expect(dialog.getByRole('alert')).toContainText('Choose another name');
  await button(page, 'Skip this one').click();

  const card = page.getByRole('listitem', { name: 'memory' });
  await expect(card).toContainText('added after Apply');
  await expect(draftBar(page)).toContainText('1 change adds ~');
  await expect(page.getByRole('button', { name: 'Save to' })).toBeHidden();
  const promised = Number(/→ ([\d,]+)/.exec(await draftBar(page).innerText())?.[1].replace(',', ''));
  await button(page, 'Review changes').click();
  await expect(page.getByRole('region', { name: 'Changes to ~/.claude.json' })).toContainText('"API_KEY": "••••"');
  expect(await page.content()).not.toContain(SECRET);
  expect(scratch.snapshot()[CLAUDE_JSON]).toBe(before[CLAUDE_JSON]);
  await button(page, 'Apply').click();

  await expect(card).toContainText('9 tools');
  expect(JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers).toEqual({
    memory: { type: 'stdio', command: memory[0], args: memory.slice(1), env: { API_KEY: SECRET } },
  });
  expect(promised).toBeGreaterThan(builtInsOnly);
  expect(JSON.parse((await tare(scratch, ['list', '--json'])).stdout).totals.request).toBe(promised);
});

test("a snippet's inputs are asked for, and its timeout and sign-in are kept", async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { page } = await open();
  const dialog = page.getByRole('dialog');
  await openServers(page);
  const headers = { Authorization: `Bearer \${input:pat}` };
  const oauth = { clientId: 'me', clientSecret: SECRET };
  const servers = { docs: { url: 'http://127.0.0.1:9/mcp', headers, timeout: 90_000, oauth } };
  await paste(page, `Add this:\n${JSON.stringify({ inputs: [{ id: 'pat', description: 'Access token' }], servers })}`);
  await button(page, 'Continue').click();
  await button(page, 'Add to draft').click();
  await expect(dialog.getByRole('alert')).toContainText('The snippet asks for pat');
  await page.getByLabel('Access token').fill(SECRET);
  await expect(dialog.getByRole('alert')).toContainText('has no place for its client secret');
  await button(page, 'Remove Client secret').click();
  await page.getByLabel('Call timeout, in seconds', { exact: true }).fill('120');
  await page.getByRole('radio', { name: 'All my projects' }).click();
  await button(page, 'Add to draft').click();
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers.docs).toMatchObject({
    headers: { Authorization: `Bearer ${SECRET}` },
    timeout: 120_000,
    oauth: { clientId: 'me' },
  });
});

test('servers are changed, moved and removed in one draft, beside a switch', async ({ scratch, open }) => {
  const [command, ...args] = memory;
  const entry = { command, args };
  const keyed = { ...entry, env: { API_KEY: SECRET }, timeout: 9 };
  scratch.write(CLAUDE_JSON, { mcpServers: { keyed, moving: entry, old: entry, staying: entry } });
  const { page } = await open();
  await connectAll(page);
  await openServers(page);
  const card = (name) => page.getByRole('listitem', { name });

  await button(page, 'Edit keyed').click();
  await expect(page.getByLabel('Name', { exact: true })).toBeDisabled();
  await expect(page.getByLabel('Variable 1 value')).toHaveValue('••••');
  await button(page, 'Add a variable').click();
  await page.getByLabel('Variable 2 name').fill('MODE');
  await page.getByLabel('Variable 2 value').fill('slow');
  await button(page, 'Save to draft').click();
  await expect(card('keyed')).toContainText('changed after Apply');
  // Its old figures no longer hold, which is no saving.
  await expect(draftBar(page)).toContainText('1 change · tokens unknown');
  await button(page, 'Edit keyed').click();
  await page.getByLabel('Variable 2 value').fill('fast');
  await button(page, 'Save to draft').click();

  await button(page, 'Move moving').click();
  await page.getByRole('menuitemradio', { name: 'This project', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('.mcp.json reaches the team');
  await button(page, 'Save to draft').click();
  await expect(card('moving')).toContainText('moved after Apply');

  await button(page, 'Remove staying').click();
  await button(page, 'Keep staying').click();
  await card('old').getByRole('switch').click();
  await button(page, 'Remove old').click();
  await expect(card('old')).toContainText('removed after Apply');
  await card('staying').getByRole('switch').click();
  await expect(draftBar(page)).toContainText('4 changes');
  await expect(page.getByRole('button', { name: 'Save switches to' })).toBeVisible();
  await reviewAndApply(page);

  const { mcpServers } = JSON.parse(scratch.read(CLAUDE_JSON) ?? '');
  expect(mcpServers).toEqual({ keyed: { ...keyed, env: { API_KEY: SECRET, MODE: 'fast' } }, staying: entry });
  expect(JSON.parse(scratch.read('project/.mcp.json') ?? '')).toEqual({ mcpServers: { moving: entry } });
  await expect(card('staying')).toContainText('switched off');
  await expect(card('old')).toBeHidden();
});

test('the form asks for trust, can cancel a connection, and says why one failed', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, {});
  const pidFile = path.join(scratch.root, 'pid');
  const { page } = await open('--client-version', '1.19.5');
  const cost = page.getByRole('region', { name: 'Cost' });
  await openServers(page);
  await button(page, 'Add a server').click();
  await button(page, 'Add to draft').click();
  await expect(page.getByRole('alert')).toContainText('Give the server a name');
  await page.getByLabel('Name', { exact: true }).fill('mine');
  await page.getByLabel('Command').fill(joinWords(silentServer(pidFile)));
  await page.getByRole('radio', { name: 'This project' }).click();

  await button(cost, 'Connect').click();
  await expect(cost).toContainText(pidFile);
  expect(fs.existsSync(pidFile)).toBe(false);
  await button(cost, 'Trust and connect').click();
  const pid = await pidIn(pidFile);
  await expect(cost).toContainText(/connecting … \w/);
  await button(cost, 'Cancel connecting').click();
  await expect.poll(() => isRunning(pid)).toBe(false);

  fs.rmSync(pidFile);
  await button(cost, 'Connect').click();
  const second = await pidIn(pidFile);
  await page.keyboard.press('Escape');
  await button(page.getByRole('dialog'), 'Discard').click();
  await expect.poll(() => isRunning(second)).toBe(false);

  const script = scratch.write('broken.cjs', 'console.error("Bad key", process.argv[3]); process.exit(3);');
  await paste(page, JSON.stringify({ command: process.execPath, args: [script, '--token', SECRET] }));
  await button(page, 'Continue').click();
  await page.getByLabel('Name', { exact: true }).fill('broken');
  await button(cost, 'Connect').click();
  await expect(cost).toContainText('failed · tokens unknown');
  await expect(cost).toContainText('Bad key ••••');
  await button(page, 'Add to draft').click();
  await expect(draftBar(page)).toContainText('1 change · tokens unknown');
  await expect(page.getByRole('listitem', { name: 'broken' })).toContainText('--token ••••');
  expect(await page.content()).not.toContain(SECRET);
  await button(page, 'Drop broken').click();
  await expect(draftBar(page)).toBeHidden();
});

test('a pasted key is out of view at once, and shows only while it is edited', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { app, page } = await open();
  const pasteInto = async (field, text) => {
    await app.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text);
    await field.click();
    await page.keyboard.press('ControlOrMeta+V');
  };
  const expectVeiled = async (field, shown) => {
    await expect(page.locator('.veil')).toHaveText(shown);
    await expect(field).toHaveCSS('-webkit-text-fill-color', 'rgba(0, 0, 0, 0)');
  };
  const [snippet, command, url] = ['Snippet', 'Command', 'URL'].map((name) => page.getByLabel(name, { exact: true }));
  await openServers(page);

  await button(page, 'Paste from a README').click();
  await pasteInto(snippet, `claude mcp add docs -e DB_PW=${SECRET} -- npx docs --api-key ${SECRET}`);
  await expectVeiled(snippet, 'claude mcp add docs -e DB_PW=•••• -- npx docs --api-key ••••');
  await button(page, 'Continue').click();
  await expectVeiled(command, 'npx docs --api-key ••••');

  await command.click();
  await expect(page.locator('.veil')).toBeHidden();
  await command.clear();
  await pasteInto(command, `npx other --api-key ${SECRET}`);
  await expectVeiled(command, 'npx other --api-key ••••');
  const value = page.getByLabel('Variable 1 value');
  await value.clear();
  await pasteInto(value, SECRET);
  await expect(value).toHaveCSS('-webkit-text-security', 'disc');

  await page.getByRole('radio', { name: 'HTTP' }).click();
  await pasteInto(url, `http://127.0.0.1/mcp?api_key=${SECRET}`);
  await expectVeiled(url, 'http://127.0.0.1/mcp?api_key=••••');
  await page.getByRole('radio', { name: 'stdio' }).click();
  await page.getByRole('radio', { name: 'All my projects' }).click();
  await button(page, 'Add to draft').click();
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers.docs.args).toEqual(['other', '--api-key', SECRET]);
});

test("a project's server is moved, and started on the way, only once it is trusted", async ({ scratch, open }) => {
  const pidFile = path.join(scratch.root, 'pid');
  scratch.write(CLAUDE_JSON, claudeServers({}));
  scratch.write('project/.mcp.json', claudeServers({ theirs: silentServer(pidFile), other: memory }));
  const { page } = await open();
  const move = async (name) => {
    await button(page, `Move ${name}`).click();
    await page.getByRole('menuitemradio', { name: 'All my projects' }).click();
  };
  await openServers(page);

  await move('theirs');
  const cost = page.getByRole('region', { name: 'Cost' });
  await button(cost, 'Connect').click();
  await expect(cost).toContainText('waits for your trust');
  await expect(cost).toContainText(pidFile);
  expect(fs.existsSync(pidFile)).toBe(false);
  await button(cost, 'Trust and connect').click();
  const pid = await pidIn(pidFile);
  // Nothing was typed, so Escape has nothing to ask.
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect.poll(() => isRunning(pid)).toBe(false);

  await move('other');
  await button(page, 'Save to draft').click();
  await expect(page.getByRole('listitem', { name: 'other' })).toContainText('asks for your trust first');
  await button(page, 'Review changes').click();
  const question = page.getByRole('region', { name: 'Trust other?' });
  await expect(question).toContainText('server-memory');
  await expect(button(page, 'Apply')).toBeDisabled();
  await button(question, 'Trust it').click();
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(Object.keys(JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers)).toEqual(['other']);
});

test('a hand edit under a drafted Edit stays, and one of the same field is named', async ({ scratch, open }) => {
  const byHand = (env, args = ['a']) =>
    scratch.write(CLAUDE_JSON, { mcpServers: { docs: { command: 'run', args, env } } });
  byHand({ MODE: 'slow' });
  const { page } = await open();
  await openServers(page);
  await button(page, 'Edit docs').click();
  await page.getByLabel('Command').fill('run a -v');
  await page.getByLabel('Variable 1 value').fill('fast');
  await button(page, 'Save to draft').click();
  const card = page.getByRole('listitem', { name: 'docs' });
  await expect(card).toContainText('changed after Apply');

  byHand({ MODE: 'other', API_TOKEN: SECRET });
  await expect(card).toContainText('env.MODE has been changed in ~/.claude.json too');
  await button(page, 'Edit docs').click();
  await expect(page.getByLabel('Command')).toHaveValue('run a -v');
  await expect(page.getByLabel('Variable 1 value')).toHaveValue('other');
  await page.getByLabel('Variable 1 value').fill('fast');
  await button(page, 'Save to draft').click();
  await expect(page.getByRole('dialog')).toBeHidden();

  byHand({ MODE: 'other', API_TOKEN: `${SECRET}-new` }, ['-q', 'a']);
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers.docs).toEqual({
    command: 'run',
    args: ['-q', 'a', '-v'],
    env: { MODE: 'fast', API_TOKEN: `${SECRET}-new` },
  });
});
