import { expect, type Page } from '@playwright/test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { providerConfig } from '../../electron/clients/opencode/verify-run.ts';
import { configure, listingServer } from '../clients/configure.ts';
import { PROGRAMS } from '../clients/harness/programs.ts';
import { captureIn } from '../clients/sample.ts';
import { REFERENCE_SERVERS, type Scratch } from '../support/scratch.ts';
import { startRecorder } from '../usage/recorder.ts';
import { type Call, play } from '../usage/scripted-model.ts';
import { button, connectAll, draftBar, memory, region, reviewAndApply, test, total } from './app.ts';

const budgetLink = (page: Page) => page.getByRole('navigation').getByRole('button', { name: 'Budget' });
const usedTokens = async (page: Page) =>
  Number((await region(page, 'Verdict').locator('b[title]').getAttribute('title'))?.replace(/\D/g, ''));

async function setBudget(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Budget' }).fill(text);
  await page.keyboard.press('Enter');
}

/** One question in the real OpenCode 1, to which the model answers with these calls. */
async function ask(scratch: Scratch, calls: Call[]) {
  const { project } = scratch;
  const recorder = startRecorder(scratch);
  try {
    await recorder.order({ kind: 'serve', project, program: 'opencode-1' });
    const { id } = await recorder.order<{ id: string }>({
      kind: 'api',
      project,
      route: '/session',
      body: { title: 'Work' },
    });
    const body = { parts: [{ type: 'text', text: play(calls) }] };
    await recorder.order({ kind: 'api', project, route: `/session/${id}/message`, body });
    await recorder.order({ kind: 'stop' });
  } finally {
    await recorder.close();
  }
}

test("after Fit, the real client's next request is under the budget and has every tool that was called", async ({
  scratch,
  open,
}) => {
  const budget = 6500;
  // The heaviest of two servers are among them, so going by weight alone would drop them.
  const calls = [
    { name: 'filesystem_read_text_file', input: { path: scratch.write('project/notes.txt', 'Notes\n') } },
    { name: 'filesystem_edit_file', input: { path: 'notes.txt', edits: [], dryRun: true } },
    { name: 'memory_search_nodes', input: { query: 'notes' } },
  ];
  const request = async () => {
    const { tools } = await captureIn(scratch, 'opencode-1');
    return {
      names: tools.map(({ name }) => name),
      tokens: tools.reduce((sum, { json }) => sum + countTokens(json), 0),
    };
  };
  configure(scratch, 'opencode-1', { servers: REFERENCE_SERVERS });
  await ask(scratch, calls);
  expect((await request()).tokens).toBeGreaterThan(budget);

  scratch.env.OPENCODE_CONFIG_CONTENT = providerConfig({});
  const { page } = await open('--client-version', PROGRAMS['opencode-1'].version);
  await connectAll(page);
  await budgetLink(page).click();
  await button(page, 'For the whole request').click();
  await page.getByRole('menuitemradio', { name: 'all tools, up front' }).click();
  await setBudget(page, String(budget));
  await expect(region(page, 'Verdict')).toContainText('Over budget by');
  // The question with calls took two requests, and the one that was captured took one.
  await expect(region(page, 'Cost of a question')).toContainText('1.5 requests, as in your history');
  await expect(region(page, 'Advice')).toContainText('too little to tell which servers go unused');
  await expect(region(page, 'Advice')).not.toContainText('never called');

  await button(page, 'Fit to budget').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('only 1 day and 2 questions');
  const proposal = dialog
    .getByRole('listitem')
    .filter({ has: page.locator('code') })
    .first();
  await expect(proposal).toContainText('use unknown');
  const kept = `${await proposal.locator('small').innerText()}_${await proposal.locator('code').innerText()}`;
  await proposal.getByRole('button', { name: 'Keep' }).click();
  await expect(dialog.getByRole('button', { name: 'Stop keeping' })).toBeVisible();
  await button(dialog, 'Add to the draft').click();
  await expect(region(page, 'Verdict')).toContainText('Within budget');
  await reviewAndApply(page);
  await expect(draftBar(page)).toBeHidden();
  await expect(budgetLink(page)).toContainText('under');

  const { names, tokens } = await request();
  expect(tokens).toBeLessThanOrEqual(await usedTokens(page));
  expect(await usedTokens(page)).toBeLessThanOrEqual(budget);
  expect(names).toEqual(expect.arrayContaining([...calls.map(({ name }) => name), kept]));
});

test('the verdict follows the budget, the treemap, advice and loading', async ({ scratch, open }) => {
  const twin = { name: 'read_graph', description: 'Read the entire knowledge graph', inputSchema: { type: 'object' } };
  configure(scratch, 'claude-code', { servers: { memory, notes: listingServer({ tools: [twin] }) } });
  // Here a deny rule adds nothing, so one switch can cross the budget.
  const { page } = await open('--session', 'headless');
  const verdict = region(page, 'Verdict');
  await budgetLink(page).click();
  await expect(button(page, 'Fit to budget')).toBeDisabled();

  for (const bad of ['lots', '120%']) {
    await setBudget(page, bad);
    await expect(verdict.getByRole('alert')).toContainText('That is not a budget');
    await expect(verdict).toContainText('No budget yet');
  }
  await setBudget(page, '50%');
  await expect(verdict).toContainText('Not counted until connected: memory and notes');
  await expect(budgetLink(page)).toContainText('unknown');
  await button(page, 'Connect all').click();
  await expect(budgetLink(page)).toContainText('under');

  const before = await usedTokens(page);
  await setBudget(page, String(before - 1));
  await expect(verdict).toContainText('Over budget by ~1 token');
  await expect(budgetLink(page)).toContainText('over');

  const map = region(page, 'Where the tokens go');
  await map.getByRole('radio', { name: 'Loaded' }).click();
  const tile = map.getByRole('switch', { name: 'create_entities (memory)' });
  await tile.click();
  await expect(tile).not.toBeChecked();
  await expect(budgetLink(page)).toContainText('under');
  await page.keyboard.press('Space');
  await expect(budgetLink(page)).toContainText('over');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Space');
  await expect(tile).toBeChecked();
  await expect(map.locator(':focus')).not.toBeChecked();
  await button(page, 'Discard').click();

  await region(page, 'Advice').getByRole('button', { name: 'Switch off notes' }).click();
  await expect(map.getByRole('switch', { name: 'read_graph (notes)' })).not.toBeChecked();
  await expect(verdict).toContainText('Within budget');
  await region(page, 'Loading').getByRole('switch', { name: 'tool search' }).click();
  await expect(budgetLink(page)).toContainText('over');
  await button(page, 'Discard').click();

  await setBudget(page, '100');
  await button(page, 'Fit to budget').click();
  await expect(page.getByRole('dialog')).toContainText('no history here');
  await expect(page.getByRole('dialog')).toContainText('The budget cannot be met. The nearest is');
  await expect(button(page, 'Add to the draft')).toBeDisabled();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Fit to budget')).toBeFocused();

  await expect(region(page, 'Cost of a question')).toContainText(
    /\$[\d.]+ uncached · \$[\d.]+ cached.*list prices of claude-opus-5-6 in US dollars, from .*\d{4}-\d\d-\d\d/,
  );
  await page.getByRole('textbox', { name: 'Price per million tokens' }).fill('1000');
  await page.keyboard.press('Enter');
  await expect(region(page, 'Cost of a question')).toContainText(
    `${(Math.round(Math.round(before * 3.7) / 10) / 100).toFixed(2)} uncached`,
  );

  await button(page, 'Share with the team').click();
  await button(page, 'Write .tare.json').click();
  await button(page, 'For the whole request').click();
  await page.getByRole('menuitem', { name: "Use the team's budget" }).click();
  await expect(verdict).toContainText("against the team's budget of 100");
  await button(page, 'Autonomy').click();
  await expect(total(page)).toContainText('budget 100');

  await budgetLink(page).click();
  scratch.write('project/.tare.json', '{ "budget": ');
  await button(page, 'Connect all').click();
  await expect(page.getByRole('alert')).toContainText('.tare.json');
});
