import { expect } from '@playwright/test';
import { button, connectAll, findSwitch, memory, OPENCODE_JSON, openCodeServers, test } from './app.ts';

test("a switch that would stop a teammate's Codex goes to my own file, unless I chose the project", async ({
  scratch,
  open,
}) => {
  const [command, ...args] = memory;
  const entry = `[mcp_servers.memory]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
  scratch.write(
    'home/.codex/config.toml',
    `${entry}[projects.${JSON.stringify(scratch.project)}]\ntrust_level = "trusted"\n`,
  );
  const { page } = await open('--client', 'codex');
  await connectAll(page);
  await (await findSwitch(page, 'delete_entities')).click();
  await button(page, 'Review changes').click();
  const review = page.getByRole('dialog');
  await expect(review).toContainText('goes to the user scope, and so holds in all your projects');
  await button(review, 'Save to: all my projects').click();
  await page.getByRole('menuitemradio', { name: /^This project/ }).click();
  await expect(review).toContainText('Use the user scope instead.');
  await expect(button(page, 'Apply')).toBeDisabled();
  await button(review, 'Save to: this project, shared').click();
  await page.getByRole('menuitemradio', { name: /^All my projects/ }).click();
  await button(page, 'Apply').click();
  await expect(review).toBeHidden();
  expect(scratch.read('home/.codex/config.toml')).toContain('delete_entities');
  expect(scratch.read('project/.codex/config.toml')).toBeNull();
});

test("bash goes to Asks, and a profile to the team, with nothing of mine in the team's files", async ({
  scratch,
  open,
}) => {
  const bash = { '*': 'allow', 'git push *': 'allow', 'curl -H "Authorization: Bearer abc123def456" *': 'allow' };
  scratch.write(OPENCODE_JSON, { ...openCodeServers({ memory }), permission: { bash } });
  const { page } = await open('--client-version', '1.19.5');
  await connectAll(page);
  await findSwitch(page, 'bash');
  await page.getByRole('button', { name: 'When called, bash: Runs' }).click();
  await button(page, 'Review changes').click();
  await expect(page.getByRole('dialog')).toContainText('opencode.json');
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.parse(scratch.read('project/opencode.json')).permission).toEqual({ bash: { '*': 'ask' } });

  await page.getByRole('button', { name: /^Profiles/ }).click();
  await button(page, 'Save as full').click();
  await page.getByRole('radio', { name: 'The team' }).click();
  await expect(page.getByRole('dialog')).toContainText('Only you have memory.');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(JSON.parse(scratch.read('project/.tare.json')).profiles.full.servers).toEqual([]);
});
