import fs from 'node:fs';
import { _electron, test as base, type ElectronApplication, expect, type Locator, type Page } from '@playwright/test';
import { findElectron } from '../../electron/base/runtime/find-electron.ts';
import { sandboxFlags } from '../../electron/base/runtime/sandbox.ts';
import { refuseRealHome } from '../support/own-home.ts';
import { entryOf, makeScratch, REFERENCE_SERVERS, REPOSITORY, type Scratch } from '../support/scratch.ts';
import { DISPLAY } from '../support/xvfb.ts';

export interface Tare {
  app: ElectronApplication;
  page: Page;
  /** Exceptions and console errors of the page, which include every breach of its content security policy. */
  errors: string[];
}

/** What starts the app on a scratch home. */
export async function startOf(scratch: Scratch, args: string[]) {
  refuseRealHome(scratch.env);
  return {
    executablePath: await findElectron(),
    args: [REPOSITORY, '--project', scratch.project, ...args, ...sandboxFlags()],
    cwd: scratch.project,
    env: { ...DISPLAY, ...scratch.env },
  };
}

async function launch(scratch: Scratch, args: string[]): Promise<Tare> {
  const app = await _electron.launch(await startOf(scratch, args));
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return { app, page, errors };
}

export const test = base.extend<{ scratch: Scratch; open: (...args: string[]) => Promise<Tare> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  scratch: async ({}, use) => {
    const scratch = makeScratch();
    await use(scratch);
    scratch.remove();
  },
  open: async ({ scratch }, use) => {
    const opened: Tare[] = [];
    await use(async (...args) => {
      const tare = await launch(scratch, args);
      opened.push(tare);
      return tare;
    });
    for (const { app } of opened) await app.close();
    expect(opened.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

type Servers = Record<string, string[]>;

export const { memory } = REFERENCE_SERVERS;

export const claudeServers = (servers: Servers) => ({
  mcpServers: Object.fromEntries(Object.entries(servers).map(([name, argv]) => [name, entryOf(argv)])),
});

export const openCodeServers = (servers: Servers) => ({
  mcp: Object.fromEntries(Object.entries(servers).map(([name, command]) => [name, { type: 'local', command }])),
});

export const CLAUDE_JSON = 'home/.claude.json';
export const LOCAL_SETTINGS = 'project/.claude/settings.local.json';
export const OPENCODE_JSON = 'home/.config/opencode/opencode.json';

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const region = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const total = (page: Page): Locator => page.getByRole('region', { name: 'Total' });
export const draftBar = (page: Page): Locator => page.getByRole('region', { name: 'Draft' });

const exactly = async (figure: Locator) => Number((await figure.getAttribute('title'))?.replace(/\D/g, ''));

/** The figures behind the rounded ones in the sentence. */
export const upfrontTokens = (page: Page): Promise<number> => exactly(total(page).locator('strong').first());
export const requestTokens = (page: Page): Promise<number> => exactly(total(page).locator('strong').last());

export async function connectAll(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Connect all' }).click();
  await expect(total(page)).not.toContainText('tokens unknown');
}

export async function openEveryServer(page: Page): Promise<void> {
  const closed = page.getByRole('list', { name: 'Servers', exact: true }).locator('h2 [aria-expanded=false]');
  while ((await closed.count()) > 0) await closed.first().click();
}

/** With each server's line opened. */
export async function openServers(page: Page): Promise<void> {
  await page.getByRole('button', { name: /^Servers/ }).click();
  await button(page, 'Add a server').waitFor();
  await openEveryServer(page);
}

export async function findSwitch(page: Page, tool: string): Promise<Locator> {
  await page.getByRole('searchbox').fill(tool);
  return page.getByRole('switch', { name: `${tool} (` });
}

export async function reviewAndApply(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Review changes' }).click();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

/** A server that never answers and ignores the end of its input. It writes its process ID to `pidFile`. */
export const silentServer = (pidFile: string): string[] => [
  process.execPath,
  '-e',
  'require("fs").writeFileSync(process.argv[1], String(process.pid)); setInterval(() => {}, 1000)',
  pidFile,
];

export async function pidIn(pidFile: string): Promise<number> {
  await expect.poll(() => fs.existsSync(pidFile) && fs.readFileSync(pidFile, 'utf8')).toMatch(/^\d+$/);
  return Number(fs.readFileSync(pidFile, 'utf8'));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Ends the engine's thread without warning, as running out of memory would. The next request gives the thread away. */
export async function stopEngine({ app, page }: Pick<Tare, 'app' | 'page'>): Promise<void> {
  // Timers fire in order, so the page has by then asked for its first view, which would restart the engine.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
  await app.evaluate(() => {
    const { prototype } = process.getBuiltinModule('node:worker_threads').Worker;
    const { postMessage } = prototype;
    prototype.postMessage = function () {
      prototype.postMessage = postMessage;
      void this.terminate();
    };
  });
  await page.evaluate(() => window.tare.getHistory({}).catch(String));
}
