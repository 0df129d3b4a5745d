import path from 'node:path';
import { expect } from '@playwright/test';
import { REPOSITORY, tare } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  isRunning,
  LOCAL_SETTINGS,
  memory,
  openServers,
  pidIn,
  reviewAndApply,
  test,
} from './app.ts';

const LISTING_SERVER = path.join(REPOSITORY, 'e2e', 'clients', 'listing-server.js');

const permissions = (scratch) => JSON.parse(scratch.read(LOCAL_SETTINGS)).permissions;
const line = (page, tool) => page.getByRole('listitem').filter({ has: button(page, `Details of ${tool}`) });

function listing(descriptions) {
  const inputSchema = { type: 'object' };
  const tools = Object.entries(descriptions).map(([name, description]) => ({ name, description, inputSchema }));
  return [process.execPath, LISTING_SERVER, JSON.stringify({ tools })];
}

test('a row and a tool are set to Runs once that is confirmed, and show their calls and Keep', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory, notes: listing({ get_data: 'Get data' }) }));
  const record = { timestamp: new Date(Date.now() - 60 * 3_600_000).toISOString(), cwd: scratch.project };
  const call = { type: 'tool_use', id: 'call', name: 'mcp__memory__read_graph' };
  const transcript = [
    { type: 'user', uuid: 'question', promptSource: 'typed', ...record },
    { type: 'assistant', message: { id: 'answer', content: [call] }, ...record },
  ];
  scratch.write('home/.claude/projects/p/s.jsonl', transcript.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  const { page } = await open();
  await connectAll(page);
  await page.getByRole('searchbox').fill('mcp__');
  await expect(line(page, 'read_graph')).toContainText('1 call, last 2 days ago');
  await expect(line(page, 'open_nodes')).toContainText('never called in 3 days');
  await expect(page.getByText('3 days and 1 question')).toHaveCount(1);

  await button(page, 'Details of get_data').click();
  await expect(page.getByRole('region', { name: "For the server's author" })).toContainText('too vague');
  await page.getByRole('switch', { name: 'Keep' }).click();
  await button(page, 'Close').click();
  await expect(line(page, 'get_data').getByText('keep', { exact: true })).toBeVisible();

  await button(page, 'When called, Read: Asks').click();
  await page.getByRole('menuitemradio', { name: 'Runs' }).click();
  await page.getByRole('button', { name: 'When called, open_nodes: Runs' }).click();
  const pill = page.getByRole('button', { name: 'When called, Read:' });
  await expect(pill).toHaveText('Runs 3 · Asks 1');
  await button(page, 'Review changes').click();
  const question = page.getByRole('region', { name: 'Let 3 tools run without asking?' });
  await expect(question.getByRole('listitem').first()).toContainText(/get_data.*guessed/);
  await expect(button(page, 'Apply')).toBeDisabled();
  await button(question, 'Let them run').click();
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(draftBar(page)).toBeHidden();
  expect(permissions(scratch).allow.toSorted()).toEqual([
    'mcp__memory__read_graph',
    'mcp__memory__search_nodes',
    'mcp__notes__get_data',
  ]);
  await expect(pill).toHaveText('Runs 3 · Asks 1');
});

test("an update's new tools are drafted off once, one is kept, and what changed is shown", async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ notes: listing({ read_note: 'Reads a note.', old_note: 'Old.' }) }));
  const { page } = await open();
  await expect(page.getByText('How often each tool is called is unknown')).toBeVisible();
  await connectAll(page);
  await openServers(page);
  await page.getByLabel('New tools of notes').getByRole('radio', { name: 'Off' }).click();
  await reviewAndApply(page);

  const updated = { read_note: 'Reads a shared note.', pin_note: 'Pins it.', burn_note: 'Burns it.' };
  scratch.write(CLAUDE_JSON, claudeServers({ notes: listing(updated) }));
  await expect(page.getByRole('listitem', { name: 'notes' })).toContainText('not connected yet');
  await button(page, 'Connect notes').click();
  await expect(draftBar(page)).toContainText('2 changes');
  await button(page, 'Discard').click();
  await button(page, 'Reconnect notes').click();

  await button(page, 'What changed in notes').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/2 tools added, 1 removed, 1 changed · \+\d+ tokens/);
  await expect(dialog.getByRole('region', { name: 'Removed' })).toContainText('old_note');
  await expect(dialog.getByRole('insertion')).toHaveText('shared');
  await button(page, 'Dismiss this update').click();
  await expect(page.getByRole('list', { name: 'Updates' })).toBeHidden();
  await expect(draftBar(page)).toBeHidden();

  await button(page, 'Draft their denies').click();
  await page.getByLabel('New tool pin_note').getByRole('radio', { name: 'Keep on' }).click();
  await reviewAndApply(page);
  await expect(page.getByText('although its new tools are off')).toBeHidden();
  expect(permissions(scratch).deny).toEqual(['mcp__notes__burn_note']);
  expect((await tare(scratch, ['check', '--budget', '1M'])).status).toBe(0);
});

test("a server's own profiles are measured, cancelled, and written into its entry", async ({ scratch, open }) => {
  const pidFile = path.join(scratch.root, 'pid');
  const server = scratch.write(
    'sized-server.mjs',
    `import fs from 'node:fs';
    const length = Number(process.env.TOOLS);
    if (length > 0) {
      const tools = Array.from({ length }, (_, n) => ({ name: 'read_' + n, inputSchema: { type: 'object' } }));
      process.argv[2] = JSON.stringify({ tools });
      await import(${JSON.stringify(LISTING_SERVER)});
    } else {
      fs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
      setInterval(() => {}, 1000);
    }`,
  );
  const entry = { command: process.execPath, args: [server], env: { OTHER: 'kept', TOOLS: '20' } };
  scratch.write(CLAUDE_JSON, { mcpServers: { sized: entry } });
  const { page } = await open();
  await openServers(page);
  await button(page, 'Try a variable of sized').click();
  await expect(page.getByRole('textbox', { name: 'Variable' })).toHaveValue('TOOLS');
  await page.getByRole('textbox', { name: 'Values' }).fill('2, never, 20');
  await button(page, 'Measure').click();
  const pid = await pidIn(pidFile);
  await button(page, 'Cancel').click();
  await expect(page.getByRole('dialog')).toContainText('Cancelled after 1 of 3 values');
  await expect.poll(() => isRunning(pid)).toBe(false);

  await page.getByRole('textbox', { name: 'Values' }).fill('2, 20');
  await button(page, 'Measure').click();
  const measure = ['measure', '--json', '--counter', 'chars:1', '--vary', 'TOOLS=2,20', '--', process.execPath, server];
  const [small] = JSON.parse((await tare(scratch, measure)).stdout).runs;
  await expect(page.getByRole('row').nth(1).getByRole('cell').nth(1)).toHaveText(String(small.chars));
  await expect(page.getByRole('row').nth(2)).toContainText('in use');
  await button(page, 'Use 2').click();
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(CLAUDE_JSON)).mcpServers.sized.env).toEqual({ OTHER: 'kept', TOOLS: '2' });
});
