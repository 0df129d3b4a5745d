import { expect, type Page } from '@playwright/test';
import { tare } from '../support/scratch.ts';
import { button, CLAUDE_JSON, draftBar, OPENCODE_JSON, region, reviewAndApply, test } from './app.ts';
import { auditor } from './audit.ts';

const SETTINGS = 'home/.claude/settings.json';
const openBudget = (page: Page) => page.getByRole('navigation').getByRole('button', { name: 'Budget' }).click();

test('one budget for all projects and the start-up hook are set on the Budget page', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, {});
  scratch.write(SETTINGS, '{ "model": "opus" }');
  const window = await open();
  const [{ page }, findings] = [window, []];
  const audit = await auditor(window, findings);
  await openBudget(page);
  await page.getByRole('textbox', { name: 'Budget' }).fill('90K');
  await page.keyboard.press('Enter');
  await button(page, 'In this project').click();
  await page.getByRole('menuitemradio', { name: 'all my projects' }).click();
  await button(page, 'In all my projects').click();
  await audit('budget for all');
  await page.getByRole('menuitem', { name: 'Exempt this project' }).click();
  await expect(region(page, 'Verdict')).toContainText('This project is exempt from your budget for all projects');
  await audit('exempt');
  await button(page, 'Use that one here').click();
  await expect(region(page, 'Verdict')).toContainText('Within budget');

  const [warn, refresh] = await region(page, 'Guard').getByRole('switch').all();
  await expect(refresh).toBeDisabled();
  await warn.click();
  await refresh.click();
  await expect(draftBar(page)).toContainText('Start-up hook');
  await audit('guard drafted');
  await reviewAndApply(page);
  await expect(page.getByText(/^Saved\./)).toBeVisible();
  expect(scratch.read(SETTINGS)).toContain('hook run --client claude-code --refresh');
  scratch.write('project/CLAUDE.md', 'Always write a test first. '.repeat(1500));
  const { stdout } = await tare(scratch, ['hook', 'run', '--client', 'claude-code']);
  expect(stdout).toContain('The instruction file CLAUDE.md added');

  await warn.click();
  await reviewAndApply(page);
  expect([scratch.read(SETTINGS), findings]).toEqual(['{ "model": "opus" }', []]);
});

test('a client with no such hook says so, and has no switch for one', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, {});
  const { page } = await open();
  await openBudget(page);
  await expect(region(page, 'Guard')).toContainText('has no start-up hook');
  await expect(region(page, 'Guard').getByRole('switch')).toHaveCount(0);
});
