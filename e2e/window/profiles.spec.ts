import { expect } from '@playwright/test';
import { tare } from '../support/scratch.ts';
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
  openServers,
  test,
} from './app.ts';

const TEAM_FILE = 'project/.tare.json';
const OPENCODE = ['--client-version', '1.19.5'];

const openProfiles = (page) => page.getByRole('button', { name: /^Profiles/ }).click();
const card = (page, name) => page.getByRole('listitem', { name, exact: true });

async function pick(page, profile, action) {
  await button(page, `More for ${profile}`).click();
  await page.getByRole('menuitem', { name: action }).click();
}

async function apply(page) {
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('profiles are saved with the draft, used, exported and deleted', async ({ scratch, open }) => {
  scratch.write(OPENCODE_JSON, openCodeServers({ memory }));
  const { page } = await open(...OPENCODE);
  await connectAll(page);
  await openProfiles(page);
  await button(page, 'Save as full').click();
  await button(page, 'Save').click();
  await expect(card(page, 'full')).toContainText('in use');

  await openServers(page);
  await button(page, 'Keep only reading tools').click();
  await openProfiles(page);
  await button(page, 'Save the present switches').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('../review');
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('letters, digits');
  await page.getByRole('textbox', { name: 'Name' }).fill('review');
  await page.getByRole('radio', { name: 'The team' }).click();
  await page.getByRole('radio', { name: 'Off', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('reaches the team');
  await expect(page.getByRole('dialog')).toContainText('Only you have memory.');
  await page.getByRole('radio', { name: 'Include' }).click();
  await button(page, 'Save').click();
  const review = card(page, 'review (team)');
  await expect(review).toContainText('3 MCP tools');
  expect(JSON.parse(scratch.read(TEAM_FILE)).profiles.review.newTools).toBe('off');
  const { profiles } = JSON.parse((await tare(scratch, ['profile', 'list', '--json', ...OPENCODE])).stdout);
  const { reduction } = profiles.find(({ name }) => name === 'review');
  expect(reduction).toBeGreaterThan(0.5);
  await expect(review).toContainText(`${Math.round(reduction * 100)}% reduction`);

  await button(page, 'Discard').click();
  await button(page, 'Use review').click();
  await expect(page.getByRole('list', { name: 'Settings' })).toContainText('New tools of memory');
  await apply(page);
  await expect(review).toContainText('in use');
  await expect(card(page, 'full')).not.toContainText('in use');

  await pick(page, 'review', 'Export as a subagent');
  await page.getByRole('switch', { name: 'Take its tools out' }).click();
  await button(page, 'Review the export').click();
  await expect(page.getByRole('dialog')).toContainText(/1 change saves.*brings the subagent review into the request/);
  await apply(page);
  expect(scratch.read('project/.opencode/agents/review.md')).toContain('memory_read_graph');
  const { servers } = JSON.parse((await tare(scratch, ['list', '--json', ...OPENCODE])).stdout);
  expect(servers[0].tools.map(({ enabled }) => enabled)).toEqual(Array(9).fill(false));

  await pick(page, 'review', 'Replace');
  await expect(page.getByRole('dialog')).toContainText('agents/review.md');
  await button(page, 'Cancel').click();
  await pick(page, 'review', 'Delete');
  await expect(page.getByRole('dialog')).toContainText(/So does the subagent in .*review\.md/);
  await button(page, 'Delete').click();
  await expect(review).toBeHidden();
  expect(scratch.read(TEAM_FILE) ?? '').not.toContain('review');
});

test('a profile says what is missing and gives the draft back, and a broken file is named', async ({
  scratch,
  open,
}) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const servers = [{ name: 'memory', off: ['delete_entities'] }, { name: 'tracker' }];
  scratch.write(TEAM_FILE, { profiles: { core: { servers } } });
  const { page } = await open();
  await (await findSwitch(page, 'WebFetch')).click();
  await openProfiles(page);
  await expect(card(page, 'core (team)')).toContainText('tokens unknown');
  await expect(card(page, 'core (team)')).toContainText('not here: tracker');

  await button(page, 'Use core').click();
  await expect(page.getByRole('dialog')).toContainText('left out: tracker');
  await button(page, 'Back to my draft').click();
  await expect(page.getByRole('dialog')).toContainText('WebFetch');
  await button(page, 'Keep editing').click();
  await button(page, 'Use core').click();
  await apply(page);
  await expect(draftBar(page)).toBeHidden();
  expect(JSON.parse(scratch.read(LOCAL_SETTINGS)).permissions.deny).toEqual(['mcp__memory__delete_entities']);

  scratch.write(TEAM_FILE, '{ "profiles": ');
  await expect(page.getByRole('alert')).toContainText('.tare.json');
});

test('a suggested profile holds what its card says', async ({ scratch, open }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const { page } = await open();
  await openProfiles(page);
  await expect(button(page, 'Connect first').first()).toBeDisabled();
  await page.getByRole('button', { name: /^Autonomy/ }).click();
  await connectAll(page);
  await openProfiles(page);
  await button(page, 'Save as review').click();
  await button(page, 'Save').click();
  await expect(card(page, 'review')).toContainText('3 MCP tools');
  await expect(button(page, 'Use review')).toBeVisible();
});
