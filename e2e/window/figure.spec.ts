import { expect } from '@playwright/test';
import { formatShort } from '../../shared/inventory/format.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  findSwitch,
  memory,
  OPENCODE_JSON,
  openCodeServers,
  openServers,
  region,
  reviewAndApply,
  test,
  total,
  upfrontTokens,
} from './app.ts';

test("a row's switch leaves ToolSearch alone, and its own names what it ends", async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory, files: REFERENCE_SERVERS.filesystem }));
  const { page } = await open();
  await connectAll(page);
  const row = page.getByRole('switch', { name: 'All tools in Read', exact: true });
  await row.click();
  await expect(row).not.toBeChecked();
  await expect(draftBar(page)).toContainText(/changes save/);
  await expect(total(page)).toContainText('If all were loaded');
  await button(page, 'Discard').click();

  await (await findSwitch(page, 'ToolSearch')).first().click();
  await expect(draftBar(page)).toContainText(/1 change adds.*With ToolSearch off, tool search ends/);
  await expect(draftBar(page)).not.toContainText('Little up front');
  const promised = await upfrontTokens(page);
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('Every request grows by');
  await button(page, 'Apply').click();
  await expect(draftBar(page)).toBeHidden();
  expect(await upfrontTokens(page)).toBe(promised);
});

test("the total, a profile's card and the open client's row have the figure after Apply", async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ files: REFERENCE_SERVERS.filesystem }));
  const on = ['read_text_file', 'read_multiple_files', 'list_directory', 'search_files', 'write_file', 'edit_file'];
  scratch.write('project/.tare.json', { profiles: { few: { newTools: 'off', servers: [{ name: 'files', on }] } } });
  const { page } = await open('--client-version', '1.19.5');
  const dialog = page.getByRole('dialog');
  const go = (name) => page.getByRole('button', { name: new RegExp(`^${name}`) }).click();
  const builtIns = await upfrontTokens(page);
  await connectAll(page);
  await openServers(page);
  await button(page, 'Slim files').click();
  await dialog.getByRole('radio', { name: /^Group/ }).click();
  await button(dialog, 'Add to draft').click();
  await expect(draftBar(page)).toContainText('1 change saves');
  await go('Autonomy');
  const grouped = await upfrontTokens(page);
  await reviewAndApply(page);
  expect(await upfrontTokens(page)).toBe(grouped);

  await go('Clients');
  await expect(region(page, 'Every client').locator('[data-open=true] b').last()).toHaveText(
    `~${formatShort(grouped - builtIns)}`,
  );

  await go('Profiles');
  const card = page.getByRole('listitem', { name: 'few (team)' });
  await expect(card).toContainText('Grouping stops for 6 tools of files');
  const said = await card.innerText();
  await button(card, 'Use few').click();
  await expect(dialog).toContainText('Grouping stops');
  await button(dialog, 'Apply').click();
  await expect(draftBar(page)).toBeHidden();
  await go('Autonomy');
  expect(said).toContain(`~${formatShort((await upfrontTokens(page)) - builtIns)} tokens`);
});
