import { expect } from '@playwright/test';
import { tare } from '../support/scratch.ts';
import { button, claudeServers, memory, region, test } from './app.ts';
import { auditor } from './audit.ts';

test("Sync gives the team's other clients the servers and the profile, and the page shows each verdict", async ({
  scratch,
  open,
}) => {
  scratch.write('project/.mcp.json', claudeServers({ memory }));
  const core = { newTools: 'off', servers: [{ name: 'memory', enabled: true, on: ['read_graph', 'search_nodes'] }] };
  scratch.write('project/.tare.json', { version: 1, profiles: { core } });
  const window = await open('--client', 'claude-code');
  const { page } = window;
  const findings: string[] = [];
  const audit = await auditor(window, findings);
  const [card, dialog, bytes] = [region(page, "The team's clients"), page.getByRole('dialog'), scratch.snapshot()];
  await page.getByRole('button', { name: /^Budget/ }).click();
  await button(card, 'Sync…').click();
  for (const name of ['OpenCode', 'Codex']) await dialog.getByRole('checkbox', { name }).check();
  await button(dialog, 'Profile: none').click();
  await page.getByRole('menuitemradio', { name: 'core' }).click();
  await expect(button(dialog, 'Trust memory')).toBeVisible();
  await audit('sync, trust');
  await button(dialog, 'Trust memory').click();
  await button(dialog, 'Connect').click();
  await dialog.locator('.offers button').first().click();
  await expect(dialog.getByRole('list', { name: 'By client' })).toContainText('Codex gets memory');
  await audit('sync, review');
  await button(dialog, 'Apply').click();
  await expect(card.getByText('holds', { exact: true })).toHaveCount(3);
  await button(page, 'Undo').click();
  await expect(button(page, 'Redo')).toBeEnabled();
  expect(scratch.snapshot()).toEqual(bytes);
  await button(page, 'Redo').click();
  await expect(card.getByText('holds', { exact: true })).toHaveCount(3);

  await tare(scratch, ['check', '--client=opencode', '--budget=100', '--mcp-only', '--connect', '--trust', '--save']);
  scratch.write('project/.claude/settings.json', {});
  await expect(card).toContainText('The tool create_entities of memory is on, and the profile has it off.');
  await expect(card.getByRole('listitem').filter({ hasText: 'OpenCode' })).toContainText(/of 100 tokens.*over/);
  await card.scrollIntoViewIfNeeded();
  await audit("the team's clients");
  expect(findings).toEqual([]);
});

test('Sync asks before it switches a server back on, and names an entry that it cannot bring up to date', async ({
  scratch,
  open,
}) => {
  const core = { servers: [{ name: 'memory', enabled: true, off: ['read_grap'] }] };
  const clients = { 'claude-code': {}, codex: {} };
  scratch.write('project/.tare.json', { version: 1, clients, profile: 'core', profiles: { core } });
  scratch.write('project/.mcp.json', claudeServers({ memory }));
  expect((await tare(scratch, ['sync', '--connect', '--trust', '--override-teammates'])).status).toBe(0);
  const window = await open('--client', 'claude-code');
  const { page } = window;
  const findings: string[] = [];
  const audit = await auditor(window, findings);
  const [card, dialog] = [region(page, "The team's clients"), page.getByRole('dialog')];
  await page.getByRole('button', { name: /^Budget/ }).click();
  await expect(card).toContainText('may be on under another name: memory/read_grap.');

  const servers = claudeServers({ memory }).mcpServers;
  scratch.write('project/.mcp.json', { mcpServers: { memory: { ...servers.memory, env: { KEY: `\${OTHER}` } } } });
  scratch.write('project/.claude/settings.json', { disabledMcpjsonServers: ['memory'] });
  await expect(card).toContainText('The server memory is off, and the profile has it on.');
  await card.scrollIntoViewIfNeeded();
  await audit("the team's clients, a server off");
  await button(card, 'Sync…').click();
  await button(dialog, 'Trust memory').click();
  await expect(dialog.getByRole('list', { name: 'By client' })).toContainText('Codex cannot have memory brought up');
  await audit('sync, an entry that stays');
  await button(dialog, 'Apply').click();
  await expect(card.getByText('holds', { exact: true })).toHaveCount(2);
  expect(findings).toEqual([]);
});
