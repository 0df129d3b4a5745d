// The window with twelve servers and a history.
import { expect } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { claudeHistory } from '../support/histories.ts';
import { button, CLAUDE_JSON, claudeServers, connectAll, region, test } from './app.ts';
import { auditor } from './audit.ts';

const NAMES = [
  'github',
  'notion',
  'linear',
  'sentry',
  'playwright',
  'postgres',
  'slack',
  'figma',
  'stripe',
  'context7',
  'firecrawl',
  'memory',
];

const serverOf = (at: number) =>
  listingServer({
    instructions: 'Search before you create anything.',
    tools: Array.from({ length: 2 + ((at * 7) % 23) }, (_, index) => ({
      name: `${['get', 'create', 'delete'][index % 3]}_record_${index}`,
      description: 'Works on one record, and says what it did. '.repeat(6),
      inputSchema: { type: 'object' },
    })),
  });

test('twelve servers fit one screen, and each has one figure on every page', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers(Object.fromEntries(NAMES.map((name, at) => [name, serverOf(at)]))));
  scratch.write('home/.claude/settings.json', { permissions: { defaultMode: 'dontAsk', allow: ['mcp__github'] } });
  claudeHistory(scratch, ['mcp__github__get_record_0', 'mcp__github__get_record_0', 'mcp__slack__get_record_3']);
  const window = await open();
  const { app, page } = window;
  const findings: string[] = [];
  const audit = await auditor(window, findings);
  await connectAll(page);
  await page.getByRole('radio', { name: 'By server' }).click();
  const figure = /~[\d.]+( K)? tokens · ~[\d.]+( K)? if loaded/;
  const [onAutonomy = 'none'] = figure.exec((await region(page, 'notion').textContent()) ?? '') ?? [];
  // In this mode a tool that would ask is refused, so Asks is no choice.
  await expect(region(page, 'github').getByRole('button', { name: /^When called/ })).toHaveCount(0);
  await audit('twelve, by server');

  await page.getByRole('button', { name: /^Servers/ }).click();
  const lines = page.getByRole('list', { name: 'Servers', exact: true }).getByRole('listitem');
  const notion = lines.filter({ hasText: 'notion' });
  await expect(lines).toHaveCount(12);
  await expect(lines.last()).toBeInViewport({ ratio: 1 });
  await expect(notion).toContainText(`connected · 9 tools · ${onAutonomy} · never used`);
  await expect(lines.filter({ hasText: 'github' })).toContainText('2 calls');
  await audit('twelve servers');
  await notion.getByRole('button', { name: /^notion/ }).click();
  await button(notion, 'Keep only reading tools').click();
  await expect(notion).toContainText('3 of 9 tools');
  await expect(notion).not.toContainText(onAutonomy);
  await audit('twelve servers, one open');
  await button(page, 'Review changes').click();
  await button(page, 'Apply').click();

  await page.getByRole('button', { name: /^Budget/ }).click();
  await expect(region(page, 'Context window')).toContainText('The bar shows its first');
  await audit('twelve, budget');
  await button(page, 'Clients').click();
  await expect(page.getByRole('row', { name: /^Codex/ })).toContainText('Counter o200k');
  await expect(page.getByRole('row', { name: /^Claude Code/ })).toContainText('Counter claude');
  await audit('twelve, clients');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 600));
  await page.waitForFunction(() => innerHeight === 600);
  await expect(button(page, 'History')).toBeInViewport({ ratio: 1 });
  await button(page, 'History').click();
  await expect(page.getByRole('main')).toContainText('Of notion · This project, only me');
  expect(findings).toEqual([]);
});
