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
  await expect.poll(() => scratch.snapshot()).toEqual(bytes);
  await expect(button(page, 'Redo')).toBeEnabled();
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
