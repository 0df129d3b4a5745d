import { expect } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { plainTool } from '../support/workbench.ts';
import { button, claudeServers, connectAll, draftBar, findSwitch, openServers, test } from './app.ts';

test('the form refuses a name that Codex rejects', async ({ scratch, open }) => {
  scratch.write('home/.codex/config.toml', '');
  const { page } = await open('--client', 'codex');
  await openServers(page);
  await button(page, 'Add a server').click();
  await page.getByLabel('Name', { exact: true }).fill('Design Tool MCP');
  await page.getByLabel('Command').fill('design');
  await button(page, 'Add to draft').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('letters, digits and');
  await page.getByLabel('Name', { exact: true }).fill('design-tool');
  await button(page, 'Add to draft').click();
  await expect(draftBar(page)).toContainText('1 change');
});

test('a tool whose name is too long for Cursor is tagged as dropped', async ({ scratch, open }) => {
  const long = `get_${'a'.repeat(52)}`;
  const docs = listingServer({ tools: [plainTool(long), plainTool(long.slice(0, -1))] });
  scratch.write('home/.cursor/mcp.json', claudeServers({ docs }));
  const { page } = await open('--client', 'cursor');
  await connectAll(page);
  await findSwitch(page, long.slice(0, -1));
  await expect(page.getByText('dropped', { exact: true })).toHaveAttribute('title', /60 characters/);
});
