import { expect } from '@playwright/test';
import { formatShort } from '../../shared/inventory/format.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import {
  button,
  draftBar,
  findSwitch,
  OPENCODE_JSON,
  openCodeServers,
  openServers,
  reviewAndApply,
  test,
  upfrontTokens,
} from './app.ts';

const exact = async (figure) => Number((await figure.getAttribute('title')).replace(/\D/g, ''));

test('Slim saves what it showed, keeps the switches inside, and leaves the same bytes', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ files: REFERENCE_SERVERS.filesystem }));
  const original = scratch.read(OPENCODE_JSON);
  const { page } = await open('--client-version', '1.19.5');
  const dialog = page.getByRole('dialog');
  const mode = (name) => dialog.getByRole('radio', { name: new RegExp(`^${name}`) });
  const line = (name) => dialog.getByRole('listitem', { name, exact: true });
  const builtInsOnly = await upfrontTokens(page);

  await openServers(page);
  await button(page, 'Slim files').click();
  await button(dialog, 'Connect files').click();
  await expect(mode('Off')).toContainText('14 tools');
  await expect(mode('Search')).toContainText(/saves \d+%.*2 tools.*extra round/);
  await expect(mode('Brief')).toContainText(/saves \d+%.*15 tools.*Recommended/);

  await mode('Group').click();
  await line('read_text_file').getByRole('button').click();
  await dialog.getByRole('switch', { name: 'Keep whole' }).click();
  await dialog.getByLabel('Description').fill('Reads a file.');
  await expect(line('read_text_file')).toContainText(/whole.*Yours saves ~\d+ tokens/);
  await dialog.getByRole('searchbox').fill('directory_tree');
  await line('directory_tree').getByRole('button').click();
  await dialog.getByLabel('Move to domain').fill('Outline');
  await expect(line('directory_tree')).toContainText(/in \S*outline/);
  await dialog.getByRole('searchbox').press('Escape');
  await expect(line('read_text_file')).toContainText('rewritten');
  const [plain, grouped] = [
    await exact(mode('Off').locator('b[title]')),
    await exact(mode('Group').locator('b[title]')),
  ];
  expect(grouped).toBeLessThan(plain / 2);

  await button(dialog, 'Add to draft').click();
  await expect(draftBar(page)).toContainText(`1 change saves ~${formatShort(plain - grouped)} tokens`);
  await expect(page.getByRole('button', { name: 'Save to' })).toBeHidden();
  expect(scratch.read(OPENCODE_JSON)).toBe(original);
  await reviewAndApply(page);
  expect(scratch.read(OPENCODE_JSON)).toContain('directory_tree=outline');
  await expect(page.getByRole('listitem', { name: 'files' })).toContainText('Slim: group');

  await page.getByRole('button', { name: /^Budget/ }).click();
  const tiles = page.getByRole('switch', { name: '(files)' }).or(page.getByTitle("Slim's own tools"));
  await expect(tiles).toHaveCount(15);
  const labels = await tiles.evaluateAll((all) => all.map((tile) => tile.ariaLabel ?? tile.title));
  expect(labels.reduce((sum, label) => sum + Number(/~(\d+) token/.exec(label)[1]), 0)).toBe(grouped);

  await button(page, 'Autonomy').click();
  expect(await upfrontTokens(page)).toBe(builtInsOnly + grouped);
  const operation = await findSwitch(page, 'directory_tree');
  await button(page, 'Details of directory_tree').click();
  await expect(dialog).toContainText(/called through \S*outline/);
  await expect(dialog.getByRole('region', { name: /^Its line in/ })).toContainText('tree');
  await button(dialog, 'Close').click();
  await operation.click();
  const promised = await upfrontTokens(page);
  expect(promised).toBeLessThan(builtInsOnly + grouped);
  await reviewAndApply(page);
  await expect(operation).not.toBeChecked();
  expect(await upfrontTokens(page)).toBe(promised);
  await operation.click();
  await reviewAndApply(page);

  await openServers(page);
  await button(page, 'Switch Slim off for files').click();
  await expect(draftBar(page)).toContainText('1 change adds ~');
  await reviewAndApply(page);
  expect(scratch.read(OPENCODE_JSON)).toBe(original);
});
