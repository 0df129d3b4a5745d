import path from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { writeEveryKind } from '../support/claude-items.ts';
import { REPOSITORY } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  LOCAL_SETTINGS,
  openEveryServer,
  region,
  requestTokens,
  type Tare,
  test,
  total,
} from './app.ts';
import { auditor } from './audit.ts';

const FILE_SERVER = path.join(REPOSITORY, 'e2e', 'support', 'file-server.js');
const VERBS = ['get', 'create', 'delete', 'run_command', 'notify'];

function listing(scratch, name, length, words = 'Works on one record.') {
  const description = `${words} ${'It explains itself at some length. '.repeat(12)}`;
  const inputSchema = { type: 'object', properties: { id: { type: 'string' } } };
  const tools = Array.from({ length }, (_, n) => ({ name: `${VERBS[n % 5]}_${name}_${n}`, description, inputSchema }));
  return [process.execPath, FILE_SERVER, scratch.write(`${name}.json`, { tools })];
}

/** Steps that open a menu or a dialog by keyboard, check it, and see that the focus comes back. */
/** Escape asks there, since the walk enters something. */
const EDITED_FORMS = ['paste', 'entry', 'vary', 'slim'];

async function walker(tare: Tare, findings: string[]) {
  const { page } = tare;
  const check = await auditor(tare, findings);
  const visit = (role: 'menu' | 'dialog') => async (name: string, opener: Locator, inside?: () => Promise<unknown>) => {
    await opener.press('Enter');
    await expect(page.getByRole(role)).toBeVisible();
    await inside?.();
    await check(name);
    await page.keyboard.press('Escape');
    if (EDITED_FORMS.includes(name)) {
      if (name === 'paste') await check('discard question');
      await button(page.getByRole(role), 'Discard').press('Enter');
    }
    await expect(page.getByRole(role)).toBeHidden();
    await expect(opener).toBeFocused();
  };
  const named = (name: RegExp) => page.getByRole('button', { name }).first();
  const shows = (text: string | RegExp) => () => expect(page.getByText(text).first()).toBeVisible();
  const go = (name: string) => page.locator('aside').getByRole('button', { name }).first().press('Enter');
  return { page, check, menu: visit('menu'), dialog: visit('dialog'), named, shows, go };
}

test('the pages of tools, their dialogs and their menus pass the audit', async ({ scratch, open }) => {
  const broken = [process.execPath, '-e', 'console.error("No key\\n".repeat(12)); process.exit(1)'];
  scratch.write(CLAUDE_JSON, claudeServers({ notes: listing(scratch, 'note', 5), broken }));
  scratch.write('project/.mcp.json', claudeServers({ theirs: ['true'], others: ['true'] }));
  scratch.write(LOCAL_SETTINGS, { enableAllProjectMcpServers: true });
  scratch.write('home/.claude/settings.json', { permissions: { deny: ['mcp__notes__delete_note_2'] } });
  const findings: string[] = [];
  const { page, check, menu, dialog, named, shows, go } = await walker(await open(), findings);

  await dialog('trust', button(page, 'Connect all'), shows('No key'));
  await menu('project menu', named(/^Project:/));
  await menu('client menu', named(/^Client:/));
  await menu('counter menu', named(/^Counter:/));
  await menu('export menu', button(page, 'Export report'));
  await menu('model menu', named(/^Model:/));
  await named(/^Model:/).press('Enter');
  await page.getByRole('menuitem', { name: 'Size of the window' }).press('Enter');
  await button(page, 'Set').press('Enter');
  await check('prompt');
  await page.keyboard.press('Escape');
  await expect(named(/^Model:/)).toBeFocused();
  await dialog('config files', button(page, 'Config files'));

  await page.getByRole('searchbox').fill('_note_');
  await dialog('tool', button(page, 'Details of delete_note_2'), shows('What the model gets'));
  await page.getByRole('switch', { name: 'delete_note_2' }).press('Space');
  await named(/^When called, get_note_0/).press('Enter');
  await check('autonomy');
  await menu('row menu', named(/^When called, Read/));
  await menu('scope menu', named(/^Save to/));
  await dialog('review with questions', button(page, 'Review changes'), shows('run without asking?'));
  await button(page, 'Discard').press('Enter');
  await page.getByRole('searchbox').clear();
  await page.getByRole('radio', { name: 'By server' }).press('Space');
  await named(/^notes/).press('Enter');
  await check('by server');

  await go('Servers');
  await dialog('paste', button(page, 'Paste from a README'), () => page.getByLabel('Snippet').fill('{'));
  await dialog('entry', button(page, 'Add a server'), async () => {
    await button(page, 'Add a variable').press('Enter');
    await button(page, 'Add to draft').press('Enter');
  });
  await check('server lines');
  await openEveryServer(page);
  await dialog('vary', button(page, 'Try a variable of notes'), async () => {
    await page.getByRole('textbox', { name: 'Variable' }).fill('MODE');
    await page.getByLabel('Values').fill('core');
    await page.keyboard.press('Enter');
    await shows('Reduction')();
  });
  await dialog('slim unlisted', button(page, 'Slim broken'));
  await menu('file menu', button(page, '~/.claude.json').first());
  await page.getByLabel('New tools of notes').getByRole('radio', { name: 'Off' }).press('Space');
  await button(page, 'Remove broken').press('Enter');
  await check('servers');
  await dialog('review', button(page, 'Review changes'), () => expect(button(page, 'Apply')).toBeEnabled());
  await button(page, 'Review changes').press('Enter');
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(draftBar(page)).toBeHidden();
  await go('History');
  await expect(page.getByRole('list', { name: 'Changes' })).toBeVisible();
  await named(/^Set new tools/).press('Enter');
  await check('history');

  await go('Servers');
  listing(scratch, 'note', 6, 'Works on any record.');
  await button(page, 'Reconnect notes').press('Enter');
  await dialog('update', button(page, 'What changed in notes'), () =>
    expect(page.locator('.modal-body')).toHaveAttribute('tabindex', '0'),
  );
  await check('news');
  expect(findings).toEqual([]);
});

test('the pages of context, their dialogs, and the blank window pass the audit', async ({ scratch, open }) => {
  const findings: string[] = [];
  const { page, check, menu, dialog, named, shows, go } = await walker(await open('--counter', 'o200k'), findings);
  await shows('No client config found')();
  await check('empty');
  const dataTransfer = await page.evaluateHandle(() => {
    const carried = new DataTransfer();
    carried.items.add(new File([], 'folder'));
    return carried;
  });
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await shows('Drop a folder to open it')();
  await check('drop');
  await page.dispatchEvent('main', 'dragleave', { dataTransfer });
  await go('History');
  await shows('No changes yet')();
  await check('no history');

  const mcp = { tracker: listing(scratch, 'issue', 25), notes: listing(scratch, 'note', 5) };
  scratch.write(CLAUDE_JSON, claudeServers(mcp));
  writeEveryKind(scratch);
  scratch.write(LOCAL_SETTINGS, { env: { ENABLE_TOOL_SEARCH: 'false' } });
  await named(/^Client:/).press('Enter');
  await page.getByRole('menuitemradio', { name: 'Claude Code' }).first().press('Enter');
  await go('Autonomy');
  await connectAll(page);
  await expect(region(page, 'Biggest savings')).toContainText('Slim');
  await check('savings');
  const request = await requestTokens(page);

  await go('Skills & files');
  await page.getByRole('switch', { name: 'release (skill)' }).press('Space');
  await check('items');
  await dialog('item', button(page, 'Details of CLAUDE.md'), shows('Switching it off saves'));
  await button(page, 'Discard').press('Enter');

  await go('Profiles');
  await check('no profiles');
  await dialog('save profile', button(page, 'Save as full'));
  await button(page, 'Save as full').press('Enter');
  await button(page, 'Save').press('Enter');
  await named(/^full/).press('Enter');
  await check('profiles');
  await menu('profile menu', button(page, 'More for full'));
  for (const action of ['Export', 'Delete']) {
    await button(page, 'More for full').press('Enter');
    await page.getByRole('menuitem', { name: action }).press('Enter');
    await check(`${action.toLowerCase()} profile`);
    await page.keyboard.press('Escape');
    await expect(button(page, 'More for full')).toBeFocused();
  }

  await go('Clients');
  await button(region(page, 'Verify'), 'Verify').press('Enter');
  await shows('Nothing was compared')();
  await dialog('copy', button(page, 'Copy notes to another client'));
  await check('clients');

  await go('Servers');
  await page.getByRole('button', { name: /^tracker/ }).press('Enter');
  await dialog('slim', button(page, 'Slim tracker'), async () => {
    await page.getByRole('radio', { name: /^Group/ }).press('Space');
    await named(/^get_issue_0/).press('Enter');
  });

  await go('Budget');
  await page.getByRole('textbox', { name: 'Budget' }).fill(String(Math.round(request * 0.8)));
  await page.keyboard.press('Enter');
  await page.getByRole('switch', { name: 'get_issue_0 ' }).press('Space');
  await shows(/^Slim \d servers? and keep every tool/)();
  await check('budget');
  await menu('budget menu', named(/^For the whole request/));
  await dialog('share', button(page, 'Share with the team'));
  await dialog('fit', button(page, 'Fit to budget'), shows(/^Slimming .* and switching off/));
  // Where Fit can propose nothing, Slim is still offered.
  await page.getByRole('textbox', { name: 'Budget' }).fill('5K');
  await page.keyboard.press('Enter');
  await expect(region(page, 'Verdict')).toContainText('budget of 5 K');
  await button(page, 'Fit to budget').press('Enter');
  await named(/^Slim \w+ instead/).press('Enter');
  await expect(draftBar(page)).toContainText(/Slim for .*tracker/);
  await expect(region(page, 'Advice')).not.toContainText('keep every tool');

  await button(page, 'Discard').press('Enter');
  await named(/^Counter:/).press('Enter');
  await page.getByRole('menuitemradio', { name: /^qwen/ }).press('Enter');
  await shows('Tare cannot show this project')();
  await check('error');

  scratch.write('home/.cursor/mcp.json', '{ "mcpServers": ');
  await named(/^Client:/).press('Enter');
  await page.getByRole('menuitemradio', { name: 'Cursor' }).first().press('Enter');
  await shows('Not verified.')();
  await check('banners');

  expect(findings).toEqual([]);
});

test('a long list draws what is in view, the keyboard reaches all of it, and the total is spoken', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ big: listing(scratch, 'big', 1000), notes: listing(scratch, 'note', 5) }));
  const tare = await open('--session', 'headless');
  const { page } = tare;
  await connectAll(page);
  await page.getByRole('searchbox').fill('get_big');
  await expect(page.getByText('200 matches')).toBeVisible();
  await page.getByRole('searchbox').fill('_big_');
  await expect(page.getByText('1,000 matches')).toBeVisible();
  expect(await page.getByRole('switch').count()).toBeLessThan(80);

  const place = () => page.evaluate(() => Number(document.activeElement.closest('li').ariaPosInSet));
  await region(page, 'Read').getByRole('switch').first().focus();
  const first = await place();
  for (let step = 0; step < 40; step += 1) await page.keyboard.press('ArrowDown');
  expect(await place()).toBe(first + 40);
  await expect(page.locator(':focus')).toBeInViewport();
  await expect(page.locator(':focus')).toHaveCSS('outline-style', 'solid');

  // The focus stays where it is while its line is scrolled far out of view.
  await page.getByRole('main').evaluate((main) => main.scrollTo(0, main.scrollHeight / 2));
  await expect(region(page, 'Overwrite with no way back').getByRole('switch').nth(10)).toBeInViewport();
  await page.keyboard.press('Tab');
  expect(await place()).toBe(first + 41);
  // A tool that is off has no Runs or Asks, and Down must not leap past it to whatever else is drawn.
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  for (const key of ['ArrowDown', 'Space', 'ArrowDown', 'Space', 'ArrowUp', 'ArrowUp', 'Shift+Tab', 'ArrowDown'])
    await page.keyboard.press(key);
  expect(await place()).toBe(first + 42);
  await region(page, 'Change')
    .getByRole('button', { name: /^Change/ })
    .press('Shift+Tab');
  expect(await place()).toBe(201);

  await page.keyboard.press('Space');
  await expect(total(page)).toContainText('the draft saves');
  const spoken = `Total: ${(await requestTokens(page)).toLocaleString('en-US')} tokens a request`;
  await expect(page.locator('[aria-live=polite]', { hasText: spoken })).toContainText('3 changes to review');

  const findings: string[] = [];
  const check = await auditor(tare, findings);
  await check('long list');

  await page.getByRole('button', { name: /^Budget/ }).press('Enter');
  await page.getByRole('button', { name: 'Show the 5 tools of notes' }).waitFor();
  await check('folded treemap');
  await button(page, 'Show the 5 tools of notes').press('Enter');
  await expect(page.locator(':focus')).toHaveAccessibleName(/_note_\d \(notes\)/);

  await page.emulateMedia({ forcedColors: 'active' });
  await button(page, 'Autonomy').press('Enter');
  await page.getByRole('searchbox').fill('_note_');
  const fillOf = (checked) =>
    page
      .getByRole('checkbox', { checked })
      .first()
      .evaluate((box) => getComputedStyle(box).backgroundColor);
  await page.getByRole('checkbox', { name: 'All tools in Execute' }).press('Space');
  expect(await fillOf(false)).not.toBe(await fillOf(true));
  expect(findings).toEqual([]);
});
