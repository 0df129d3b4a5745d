import { expect } from '@playwright/test';
import { REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import {
  button,
  CLAUDE_JSON,
  claudeServers,
  connectAll,
  draftBar,
  findSwitch,
  LOCAL_SETTINGS,
  memory,
  OPENCODE_JSON,
  openCodeServers,
  reviewAndApply,
  test,
  total,
  upfrontTokens,
} from './app.ts';

const TEN = {
  filesystem: ['write_file', 'edit_file', 'move_file', 'create_directory', 'read_media_file'],
  memory: ['delete_entities', 'delete_observations', 'delete_relations'],
  everything: ['get-env', 'get-tiny-image'],
};

test('connect, switch ten tools off, review, apply and undo', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers(REFERENCE_SERVERS));
  const original = '{\r\n\t"permissions": { "allow": ["Bash(ls:*)"] }\r\n}';
  scratch.write(LOCAL_SETTINGS, original);
  const { page } = await open();

  await expect(total(page)).toContainText('memory: tokens unknown');
  await expect(total(page)).toContainText('3 servers are not connected');
  const builtInsOnly = await upfrontTokens(page);
  await connectAll(page);
  const before = await upfrontTokens(page);
  expect(before).toBeGreaterThan(builtInsOnly);

  for (const tool of Object.values(TEN).flat()) {
    const toolSwitch = await findSwitch(page, tool);
    await toolSwitch.click();
    await expect(toolSwitch).not.toBeChecked();
  }
  const promised = await upfrontTokens(page);
  // Only their names were sent, and auto mode lists each rule at greater length.
  await expect(draftBar(page)).toContainText(`10 changes add ~${promised - before} tokens a request`);
  await expect(draftBar(page)).toContainText(/lists every deny rule.*instead needs no rule, and saves/);

  await page.getByRole('button', { name: 'Review changes' }).click();
  await expect(page.getByRole('region', { name: 'Changes to .claude/settings.local.json' })).toContainText(
    'mcp__memory__delete_entities',
  );
  expect(scratch.read(LOCAL_SETTINGS)).toBe(original);
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('off in settings.local.json')).toBeVisible();
  await expect(draftBar(page)).toBeHidden();

  const rules = Object.entries(TEN).flatMap(([server, tools]) => tools.map((tool) => `mcp__${server}__${tool}`));
  const { permissions } = JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '');
  expect(permissions.deny.toSorted()).toEqual(rules.toSorted());
  expect(permissions.allow).toEqual(['Bash(ls:*)']);
  expect(await upfrontTokens(page)).toBe(promised);
  expect(JSON.parse((await tare(scratch, ['list', '--json'])).stdout).totals.upfront).toBe(promised);

  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(await findSwitch(page, 'write_file')).toBeChecked();
  expect(scratch.read(LOCAL_SETTINGS)).toBe(original);
  expect(await upfrontTokens(page)).toBe(before);
});

test('figures and Undo are still there after a restart', async ({ scratch, open }) => {
  const original = `// Mine\n${JSON.stringify(openCodeServers({ memory }), null, 4)}\n`;
  scratch.write(OPENCODE_JSON, original);
  const first = await open('--client-version', '1.19.5');
  await connectAll(first.page);
  await (await findSwitch(first.page, 'read_graph')).click();
  await first.page.getByRole('button', { name: 'Save to' }).click();
  await first.page.getByRole('menuitemradio', { name: 'All my projects' }).click();
  await reviewAndApply(first.page);
  expect(scratch.read(OPENCODE_JSON)).toContain('"memory_read_graph": "deny"');
  await first.app.close();

  const { page } = await open('--client-version', '1.19.5');
  await expect(total(page)).toContainText('Figures for 1 server were measured');
  const readGraph = await findSwitch(page, 'read_graph');
  await expect(readGraph).not.toBeChecked();
  await button(page, 'Undo').click();
  await expect(readGraph).toBeChecked();
  expect(scratch.read(OPENCODE_JSON)).toBe(original);
  await expect(button(page, 'Undo')).toBeHidden();
});

test('a change can be made by keyboard alone', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({}));
  const { page } = await open();
  const tabTo = async (target) => {
    await expect(target).toBeEnabled();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  };

  await expect(total(page)).toBeVisible();
  await page.keyboard.press('/');
  await page.keyboard.type('Cron');
  const switches = page.getByRole('switch');
  await tabTo(switches.first());
  await page.keyboard.press('ArrowDown');
  await expect(switches.nth(1)).toBeFocused();
  const [name] = ((await switches.nth(1).getAttribute('aria-label')) ?? '').split(' ');
  await page.keyboard.press('Space');
  await tabTo(button(page, 'Review changes'));
  await page.keyboard.press('Enter');
  await tabTo(button(page, 'Apply'));
  await page.keyboard.press('Enter');
  await expect(button(page, 'Undo')).toBeVisible();
  expect(JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').permissions.deny).toEqual([name]);
});
