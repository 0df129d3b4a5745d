// `npm run screenshots`: takes the pictures of docs/images/ in the real window, on a scratch home.
import path from 'node:path';
import { _electron, expect, type Page } from '@playwright/test';
import { type Scratch, tare } from '../../e2e/support/scratch.ts';
import { startXvfb } from '../../e2e/support/xvfb.ts';
import { button, draftBar, region, startOf, total } from '../../e2e/window/app.ts';
import { runScript } from '../script.ts';
import { ROOT } from '../targets.ts';
import { livedInHome } from './home.ts';

const WIDTH = 1200;

type Take = (name: string, height: number) => Promise<void>;

async function run(scratch: Scratch, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await tare(scratch, args);
  if (status !== 0) throw new Error(`tare ${args.join(' ')} exited with ${status}.\n${stdout}${stderr}`);
}

async function inWindow(
  scratch: Scratch,
  args: string[],
  work: (page: Page, take: Take) => Promise<void>,
): Promise<void> {
  const app = await _electron.launch(await startOf(scratch, args));
  try {
    const page = await app.firstWindow();
    await page.emulateMedia({ colorScheme: 'light', reducedMotion: 'reduce' });
    await work(page, async (name, height) => {
      await page.setViewportSize({ width: WIDTH, height });
      await page.mouse.move(0, 0);
      await page.waitForTimeout(1000);
      const text = await page.locator('body').innerText();
      const shown = [scratch.root, ROOT, process.execPath].find((folder) => text.includes(folder));
      if (shown) throw new Error(`The picture ${name} would show ${shown}.`);
      await page.screenshot({ path: path.join(ROOT, 'docs', 'images', `${name}.png`) });
      console.log(`docs/images/${name}.png`);
    });
  } finally {
    await app.close();
  }
}

const go = (page: Page, name: string): Promise<void> =>
  page.getByRole('navigation').getByRole('button', { name }).click();

async function takeOpening(page: Page, take: Take): Promise<void> {
  await page.getByRole('button', { name: 'Connect all' }).click();
  await expect(total(page)).not.toContainText('tokens unknown', { timeout: 30_000 });
  const savings = region(page, 'Biggest savings');
  await savings.waitFor();
  await take('opening', 760);
  await go(page, 'Servers');
  await take('servers', 520);
  await go(page, 'Autonomy');
  await savings.getByRole('listitem').first().getByRole('button').last().click();
  await button(page, 'Review changes').click();
  await expect(button(page, 'Apply')).toBeEnabled({ timeout: 30_000 });
  await take('review', 620);
  await page.keyboard.press('Escape');
  await button(page, 'Discard').click();
  await go(page, 'Projects');
  await page.getByRole('button', { name: 'Keep each only where it is used' }).click();
  await expect(draftBar(page)).toContainText('save up to', { timeout: 60_000 });
  await take('projects', 620);
  await button(page, 'Discard').click();
}

async function takeLocalModel(page: Page, take: Take): Promise<void> {
  await go(page, 'Budget');
  await take('local-model', 760);
}

/** The steps of docs/team.md, and then a teammate's slip. */
async function setUpTeam(scratch: Scratch): Promise<void> {
  const inProject = (file: string): string => path.join(scratch.project, file);
  const mcpServers = { tracker: { command: 'tracker-mcp' }, database: { command: 'database-mcp' } };
  const measured = ['--connect', '--trust'];
  scratch.write(inProject('.mcp.json'), { mcpServers });
  scratch.write('home/.claude.json', { projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });
  scratch.write('home/.config/opencode/opencode.json', {});
  await run(scratch, 'off', 'tracker', 'delete_branch', '--client=claude-code', '--scope=project', ...measured);
  await run(scratch, 'profile', 'save', 'core', '--scope=project');
  await run(scratch, 'sync', '--to', 'claude-code', 'opencode', 'codex', '--profile=core', ...measured);
  await run(scratch, 'check', '--client=claude-code', '--budget=30000', '--save', ...measured);
  await run(scratch, 'check', '--client=opencode', '--budget=12000', '--save', ...measured);
  const codex = inProject('.codex/config.toml');
  scratch.write(codex, (scratch.read(codex) ?? '').replace(/^disabled_tools.*\n/m, ''));
}

async function takeTeam(page: Page, take: Take): Promise<void> {
  await go(page, 'Budget');
  const card = region(page, "The team's clients");
  await card.getByText('delete_branch').waitFor();
  await page.setViewportSize({ width: WIDTH, height: 600 });
  await card.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  await take('team', 600);
}

await runScript(async () => {
  const xvfb = startXvfb();
  const { scratch, at } = livedInHome();
  try {
    scratch.env.DISPLAY = await xvfb.display;
    const [shop, api] = [
      { ...scratch, project: at['web-shop'] },
      { ...scratch, project: at.api },
    ];
    await inWindow(shop, ['--client=claude-code'], takeOpening);
    await run(shop, 'list', '--client=opencode', '--client-version=1', '--connect');
    // It exits with 1, since the picture is of a request that is over its budget.
    await tare(shop, ['check', '--client-version=1', '--request', '--budget=50%', '--save', '--scope=local']);
    await inWindow(shop, ['--client=opencode'], takeLocalModel);
    await setUpTeam(api);
    await inWindow(api, ['--client=claude-code'], takeTeam);
  } finally {
    xvfb.stop();
    scratch.remove();
  }
});
