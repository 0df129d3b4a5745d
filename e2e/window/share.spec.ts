import fs from 'node:fs';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import { listingServer } from '../clients/configure.ts';
import { makeScratch, type Scratch, tare } from '../support/scratch.ts';
import { plainTool } from '../support/workbench.ts';
import { button, CLAUDE_JSON, claudeServers, LOCAL_SETTINGS, region, reviewAndApply, test } from './app.ts';

const NOTES = listingServer({
  tools: Array.from({ length: 40 }, (_, at) => plainTool(`find_the_notes_of_notebook_number_${at}`)),
  instructions: 'Search before you write. '.repeat(60),
});
const TRACKER = listingServer({ tools: [plainTool('get_issue')] });

const digitsOf = (text: string | null): number => Number(text?.replace(/\D/g, ''));
const field = (page: Page) => page.getByRole('textbox', { name: 'Budget' });

/** `tare check` on what would be committed, for someone who has never run Tare or the client. */
async function checkInFreshHome(scratch: Scratch) {
  const fresh = makeScratch();
  try {
    const filter = (file: string): boolean => file !== path.join(scratch.root, LOCAL_SETTINGS);
    fs.cpSync(scratch.project, fresh.project, { recursive: true, filter });
    const { status, stdout } = await tare(fresh, ['check', '--json']);
    return { status, ...JSON.parse(stdout) };
  } finally {
    fresh.remove();
  }
}

test('after Fit, Apply and Share on default settings, a check in a fresh home agrees with the window', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, { projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });
  scratch.write('home/.claude/settings.json', { model: 'sonnet[1m]', enableAllProjectMcpServers: true });
  scratch.write('project/.mcp.json', claudeServers({ notes: NOTES, tracker: TRACKER }));
  const { page } = await open();
  const [verdict, dialog] = [region(page, 'Verdict'), page.getByRole('dialog')];
  const used = async (): Promise<number> => digitsOf(await verdict.locator('b[title]').getAttribute('title'));
  const teammate = region(page, 'For a teammate');
  const write = button(page, 'Write .tare.json');
  await page.getByRole('navigation').getByRole('button', { name: 'Budget' }).click();

  await field(page).fill('1'.repeat(23));
  await button(page, 'Share with the team').click();
  await expect(verdict.getByRole('alert')).toContainText('That is not a budget');
  await field(page).fill('50K');
  await button(page, 'Share with the team').click();
  await expect(dialog.getByRole('alert')).toContainText('no figures to commit for notes and tracker');
  await expect(write).toBeDisabled();
  await button(page, 'Cancel').click();

  await button(page, 'Connect all').click();
  await dialog.getByRole('button', { name: /^Trust/ }).click();
  await expect(verdict).not.toContainText('Not counted until connected');
  const before = await used();
  await field(page).fill(String(before - 300));
  await page.keyboard.press('Enter');
  await button(page, 'Fit to budget').click();
  await dialog.getByRole('button', { name: /draft/ }).click();
  await reviewAndApply(page);
  await expect(verdict).toContainText('Within budget');

  // The switches went to a personal file. What is shared is the figure that is typed, though it was never set.
  const budget = before - 299;
  await field(page).fill(String(budget));
  await button(page, 'Share with the team').click();
  await expect(teammate).toContainText('over budget');
  // The team's figure leaves out this machine's paths, which the request names.
  const shared = digitsOf(await teammate.locator('b').textContent());
  expect(before - shared).toBeGreaterThanOrEqual(0);
  expect(before - shared).toBeLessThan(100);
  await write.click();
  await expect(dialog).toBeHidden();
  const team = region(page, "The team's budget");
  await expect(team).toContainText(`over budget by ~${shared - budget} tokens`);
  await expect(verdict.getByRole('heading').first()).toContainText('Within budget');
  expect(await checkInFreshHome(scratch)).toMatchObject({ status: 1, budget, used: shared });

  await button(page, 'Share with the team').click();
  await button(page, "Move to the team's file").click();
  await expect(dialog).toContainText('.claude/settings.json');
  await expect(dialog).toContainText('which is within it');
  await expect(dialog).not.toContainText('only me');
  await button(page, 'Apply').click();
  await expect(teammate).toContainText('within budget');
  const promised = digitsOf(await teammate.locator('b').textContent());
  await write.click();
  await expect(dialog).toBeHidden();
  await expect(team).toContainText('within budget');
  expect(digitsOf(await team.locator('b').textContent())).toBe(promised);
  expect(await checkInFreshHome(scratch)).toMatchObject({
    status: 0,
    budget,
    used: promised,
    budgets: [{ window: 400_000, counter: 'claude' }],
  });
  expect(JSON.parse((await tare(scratch, ['check', '--json'])).stdout).budgets).toMatchObject([
    { owner: 'team', verdict: 'under', used: promised },
    { owner: 'personal', verdict: 'under', used: await used() },
  ]);
});
