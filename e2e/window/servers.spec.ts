import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  isRunning,
  memory,
  openServers,
  pidIn,
  reviewAndApply,
  silentServer,
  test,
  total,
} from './app.ts';

test("a project's own server starts only once it is trusted", async ({ scratch, open }) => {
  const started = path.join(scratch.root, 'started');
  const theirs = ['sh', '-c', 'touch "$0"; exec "$@"', started, ...memory];
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write('project/.mcp.json', claudeServers({ theirs }));
  scratch.write('home/.claude/settings.json', { enableAllProjectMcpServers: true });
  const { page } = await open();

  await button(page, 'Connect all').click();
  await expect(page.getByRole('dialog')).toContainText(started);
  await expect(page.getByRole('dialog')).toContainText('.mcp.json');
  await button(page, 'Not now').click();
  await expect(total(page)).toContainText('memory ~');
  await expect(page.getByRole('listitem', { name: 'theirs' })).toContainText('waits for your trust');
  expect(fs.existsSync(started)).toBe(false);

  await button(page, 'Connect theirs').click();
  await button(page, 'Trust and connect').click();
  await expect(total(page)).toContainText('theirs ~');
  expect(fs.existsSync(started)).toBe(true);
});

test('a server that fails says why, and hides no other', async ({ scratch, open }) => {
  const script = scratch.write('broken.cjs', 'console.error("<b>No database</b>"); process.exit(3);');
  scratch.write(CLAUDE_JSON, claudeServers({ broken: [process.execPath, script], memory }));
  const { page } = await open();
  await button(page, 'Connect all').click();

  const broken = page.getByRole('listitem', { name: 'broken' });
  await expect(broken).toContainText('failed');
  await expect(broken).toContainText(script);
  await expect(broken).toContainText('<b>No database</b>');
  await expect(total(page)).toContainText('memory ~');
  await expect(total(page)).toContainText('broken: tokens unknown');
  await expect(total(page)).toContainText('One server is not connected');
});

test('Cancel stops a server that does not answer', async ({ scratch, open }) => {
  const pidFile = path.join(scratch.root, 'pid');
  scratch.write(CLAUDE_JSON, claudeServers({ silent: silentServer(pidFile) }));
  const { page } = await open();
  await button(page, 'Connect silent').click();
  const pid = await pidIn(pidFile);
  await expect(page.getByRole('listitem', { name: 'silent' })).toContainText('connecting …');

  await button(page, 'Cancel connecting silent').click();
  await expect(page.getByRole('listitem', { name: 'silent' })).toContainText('not connected yet');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('the Servers page shows where a server comes from, and switches it', async ({ scratch, open }) => {
  const projects = { [scratch.project]: claudeServers({ memory }) };
  scratch.write(CLAUDE_JSON, { ...claudeServers({ memory: ['older-memory'] }), projects });
  const { page } = await open();
  await connectAll(page);
  await openServers(page);

  const card = page.getByRole('listitem', { name: 'memory' });
  await expect(card).toContainText('connected · 9 tools');
  await expect(card).toContainText(/From~\/\.claude\.json · localShadows~\/\.claude\.json · user/);
  await card.getByRole('switch').click();
  await expect(card).toContainText('off after Apply');
  await reviewAndApply(page);
  await expect(card).toContainText('switched off');
  await expect(card.getByRole('switch')).not.toBeChecked();
});

test('with connect at launch, the next launch connects by itself', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const first = await open();
  await first.page.getByRole('button', { name: /^Servers/ }).click();
  const setting = first.page.getByRole('switch', { name: 'Connect at launch' });
  await setting.click();
  await expect(setting).toBeChecked();
  await first.app.close();

  const { page } = await open();
  await page.getByRole('button', { name: /^Servers/ }).click();
  await expect(page.getByRole('listitem', { name: 'memory' })).toContainText('connected · 9 tools');
});
