// The window with twelve servers and a history.
import { expect } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { claudeHistory } from '../support/histories.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  OPENCODE_JSON,
  openCodeServers,
  openServers,
  region,
  reviewAndApply,
  test,
  total,
} from './app.ts';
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
  await expect(page.getByRole('dialog')).toBeHidden();
  const [exact] = ((await notion.locator('.server-cost').getAttribute('title')) ?? '').split(' ');

  await page.getByRole('button', { name: /^Budget/ }).click();
  await expect(region(page, 'Context window')).toContainText('The bar shows its first');
  await audit('twelve, budget');
  await button(page, 'Clients').click();
  await expect(page.getByRole('row', { name: /^Codex/ })).toContainText('Counter o200k');
  await expect(page.getByRole('row', { name: /^Claude Code/ })).toContainText('Counter claude');
  const inClaudeCode = region(page, 'By server')
    .getByRole('row', { name: /^notion/ })
    .first()
    .getByRole('cell')
    .first();
  await expect(inClaudeCode).toHaveAttribute('title', new RegExp(`^${exact} up front`));
  await audit('twelve, clients');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 600));
  await page.waitForFunction(() => innerHeight === 600);
  await expect(button(page, 'History')).toBeInViewport({ ratio: 1 });
  await button(page, 'History').click();
  await expect(page.getByRole('main')).toContainText('Of notion · This project, only me');
  expect(findings).toEqual([]);
});

test('a line follows a drafted Slim, and a long name leaves its figure clear', async ({ scratch, open }) => {
  const long = 'a-very-long-name-for-the-wiki-of-the-whole-company';
  const notes = listingServer({ instructions: 'Search before you create anything.', tools: [] });
  scratch.write(OPENCODE_JSON, openCodeServers({ notion: serverOf(3), [long]: serverOf(0), notes }));
  const { app, page } = await open('--client-version', '1.19.5');
  const line = (name: string) => page.getByRole('listitem', { name, exact: true });
  const cost = (name: string) => line(name).locator('.server-cost');
  await connectAll(page);
  await openServers(page);
  const [whole, ofNotes] = [await cost('notion').innerText(), await cost('notes').innerText()];
  await button(page, 'Slim notion').click();
  await page.getByRole('radio', { name: /^Group/ }).click();
  await page.getByRole('dialog').locator('.modal-foot button').last().click();
  await expect(line('notion').getByRole('heading')).toContainText('Slim: group after Apply');
  await expect(cost('notion')).not.toContainText(whole);
  const drafted = await cost('notion').innerText();

  await button(page, 'Autonomy').click();
  await page.getByRole('radio', { name: 'By server' }).click();
  await expect(total(page)).toContainText(`notion ${drafted.replace(' tokens', '')}`);
  await expect(region(page, 'notion')).toContainText(`23 tools on · ${drafted}`);
  await expect(region(page, 'notes')).toContainText(`no tool on · ${ofNotes}`);
  await reviewAndApply(page);
  await openServers(page);
  await expect(line('notion')).not.toContainText('after Apply');
  await expect(cost('notion')).toContainText(drafted);
  await button(page, 'Edit notion').click();
  await expect(page.getByRole('dialog').getByRole('radio', { name: /project/ })).toHaveCount(1);
  await expect(page.getByRole('radio', { name: 'All my projects' })).toBeChecked();
  await button(page, 'Cancel').click();

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 600));
  await page.waitForFunction(() => innerWidth === 800);
  const [name, figure] = [await line(long).locator('.server-name b').boundingBox(), await cost(long).boundingBox()];
  expect(name.x + name.width).toBeLessThanOrEqual(figure.x);
});

test('a server with no tools is not called unused, and a failed one goes quiet when it is off', async ({
  scratch,
  open,
}) => {
  const broken = [process.execPath, '-e', 'process.exit(1)'];
  scratch.write(CLAUDE_JSON, claudeServers({ notion: serverOf(0), notes: listingServer({ tools: [] }), broken }));
  claudeHistory(scratch, []);
  const { page } = await open();
  const line = (name: string) => page.getByRole('listitem', { name, exact: true });
  await page.getByRole('button', { name: /^Servers/ }).click();
  await button(page, 'Connect all').click();
  await expect(line('notion')).toContainText('never used');
  await expect(line('notes')).toContainText('0 tools · 0 tokens · use unknown');
  await expect(line('broken')).toContainText('It exited with status 1');
  await line('broken').getByRole('switch').click();
  await reviewAndApply(page);
  await expect(line('broken')).toContainText('switched off');
  await expect(line('broken')).not.toContainText('It exited');
  await line('broken')
    .getByRole('button', { name: /^broken/ })
    .click();
  await expect(line('broken')).toContainText('It exited with status 1');
});
