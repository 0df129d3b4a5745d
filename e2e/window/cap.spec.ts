import { expect } from '@playwright/test';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { button, draftBar, OPENCODE_JSON, openCodeServers, openServers, reviewAndApply, test } from './app.ts';

test('a cap is chosen without a mode, counts its tool, and leaves the same bytes', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ files: REFERENCE_SERVERS.filesystem }));
  const original = scratch.read(OPENCODE_JSON);
  const { page } = await open('--client-version', '1.19.5');
  const dialog = page.getByRole('dialog');
  const [field, off] = [dialog.getByLabel('Cap on results'), dialog.getByRole('radio', { name: /^Off/ })];

  await openServers(page);
  await button(page, 'Slim files').click();
  await button(dialog, 'Connect files').click();
  await expect(field).toHaveValue('');
  await field.fill('12');
  await expect(field).toHaveAccessibleDescription(/^Type a whole number of tokens from 200/);
  await expect(button(dialog, 'Add to draft')).toBeDisabled();
  await field.fill('4,000');
  await off.click();
  await expect(off).toContainText('15 tools');
  await button(dialog, 'Add to draft').click();
  await expect(draftBar(page)).toContainText('1 change adds ~');
  await reviewAndApply(page);
  expect(JSON.parse(scratch.read(OPENCODE_JSON)).mcp.files.command.join(' ')).toContain('--mode off --max-result 4000');
  await expect(page.getByRole('listitem', { name: 'files' })).toContainText('results capped at 4,000 tokens');

  await button(page, 'Change Slim for files').click();
  await expect(field).toHaveValue('4000');
  await expect(off).toBeChecked();
  await expect(button(dialog, 'Add to draft')).toBeDisabled();
  await field.fill('');
  await button(dialog, 'Add to draft').click();
  await reviewAndApply(page);
  expect(scratch.read(OPENCODE_JSON)).toBe(original);
});
