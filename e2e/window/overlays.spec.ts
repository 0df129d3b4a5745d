import { expect } from '@playwright/test';
import { button, CLAUDE_JSON, claudeServers, connectAll, findSwitch, LOCAL_SETTINGS, memory, test } from './app.ts';
import { auditor } from './audit.ts';

test('an overlay is saved, edited, renamed, shared and used, and the next gives back what it took', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  scratch.write('tare/profiles.json', {
    version: 1,
    profiles: { offline: { overlay: true, servers: [], builtinsOff: { 'claude-code': ['WebSearch'] } } },
  });
  const tare = await open();
  const { app, page } = tare;
  const findings = [];
  const audit = await auditor(tare, findings);
  const card = (name) => page.getByRole('listitem', { name, exact: true });
  const pick = async (profile, action) => {
    await button(page, `More for ${profile}`).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  const use = async (name) => {
    await button(page, `Use ${name}`).click();
    await button(page, 'Apply').click();
    await expect(card(name)).toContainText('in use');
    return JSON.parse(scratch.read(LOCAL_SETTINGS)).permissions.deny.sort();
  };

  await connectAll(page);
  await (await findSwitch(page, 'delete_entities')).click();
  await page.getByRole('button', { name: /^Profiles/ }).click();
  await button(page, 'Save the present switches').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('small');
  await page.getByRole('radio', { name: 'Only what is off' }).click();
  await audit('saving an overlay');
  await button(page, 'Save').click();
  await expect(card('small')).toContainText('overlay');
  await button(page, 'Discard').click();

  await pick('small', 'Edit');
  await page.getByRole('searchbox', { name: 'Search the profile' }).fill('delete');
  await expect(page.getByRole('switch', { name: 'delete_entities' })).not.toBeChecked();
  await page.getByRole('switch', { name: 'delete_relations' }).click();
  await expect(page.getByRole('dialog')).toContainText('7 MCP tools');
  await audit('editing a profile');
  await button(page, 'Save').click();

  await pick('small', 'Rename');
  await page.getByRole('textbox', { name: 'Name' }).fill('offline');
  await button(page, 'Rename').click();
  await expect(page.getByRole('alert')).toContainText('There is a profile named offline already');
  await audit('renaming a profile');
  await page.getByRole('textbox', { name: 'Name' }).fill('lean');
  await button(page, 'Rename').click();
  await expect(card('small')).toBeHidden();
  await button(page, 'Copy the command for lean').click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('tare run lean -- claude');

  expect(await use('lean')).toEqual(['mcp__memory__delete_entities', 'mcp__memory__delete_relations']);
  expect(await use('offline')).toEqual(['WebSearch']);

  await pick('lean', 'Share with the team');
  await page.getByRole('switch', { name: 'Include what only you have' }).click();
  await audit('sharing a profile');
  await button(page, 'Share').click();
  await expect(card('lean (team)')).toContainText('7 MCP tools');
  expect(JSON.parse(scratch.read('project/.tare.json')).profiles.lean).toEqual({
    overlay: true,
    servers: [{ name: 'memory', off: ['delete_entities', 'delete_relations'] }],
  });
  await audit('overlays');

  await page.getByRole('button', { name: /^History/ }).click();
  await expect(page.getByRole('main')).toContainText('Used the profile offline');
  await expect(page.getByRole('main')).toContainText('Renamed the profile small to lean');
  expect(findings).toEqual([]);
});
