import { expect } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { claudeHistory } from '../support/histories.ts';
import { button, CLAUDE_JSON, claudeServers, connectAll, LOCAL_SETTINGS, region, test } from './app.ts';

const server = (name: string) =>
  listingServer({ tools: [{ name, description: `${name} `.repeat(400), inputSchema: { type: 'object' } }] });

test('advice follows the draft, a server that has just come, and calls made meanwhile', async ({ scratch, open }) => {
  const servers = { idle: server('rest'), late: server('wake') };
  scratch.write(CLAUDE_JSON, claudeServers(servers));
  scratch.write(LOCAL_SETTINGS, { env: { ENABLE_TOOL_SEARCH: 'false' } });
  claudeHistory(scratch, []);
  const { page } = await open();
  await expect(page.getByText('in this project: 10 days and 30 questions')).toBeVisible();
  scratch.write(CLAUDE_JSON, claudeServers({ ...servers, fresh: server('hello') }));
  await expect(page.getByText('fresh').first()).toBeVisible();
  await connectAll(page);
  await page.getByRole('searchbox').fill('hello');
  await expect(page.getByText('new, not called yet')).toBeVisible();

  await page.getByRole('navigation').getByRole('button', { name: 'Budget' }).click();
  const advice = (name: string) => region(page, 'Advice').getByRole('listitem', { name });
  await region(page, 'Advice').getByRole('button', { name: 'Show all' }).click();
  await expect(advice('never called')).toHaveText([/idle was/, /late was/]);
  claudeHistory(scratch, ['mcp__late__wake'], 'meanwhile');
  await expect(advice('never called')).toHaveText([/idle was.*saves ~\d{3}Switch/]);

  await button(advice('Turn on tool search'), 'Turn on').click();
  await expect(advice('never called')).toHaveText([/idle was.*saves ~\d{1,2}Switch/]);
});
