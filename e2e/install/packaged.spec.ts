import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { _electron, expect } from '@playwright/test';
import { generateAppRunScript } from 'app-builder-lib/out/targets/appimage/appImageUtil.js';
import { sandboxFlags } from '../../electron/base/runtime/sandbox.ts';
import { BROWSER, guardedServer } from '../support/guarded-server.ts';
import { startKeyring } from '../support/keyring.ts';
import { makeScratch, REPOSITORY, type Scratch } from '../support/scratch.ts';
import { DISPLAY } from '../support/xvfb.ts';
import { CLAUDE_JSON, claudeServers, connectAll, findSwitch, memory, reviewAndApply, test } from '../window/app.ts';
import { commandOf, DEMO, deniedIn, expectDemo, expectMainJob, expectSqlite } from './installed.ts';

let release: Scratch;
let app: string;

test.beforeAll(async () => {
  release = makeScratch();
  const node = commandOf(process.execPath, REPOSITORY, process.env);
  await node('--import', 'tsx', 'build/dist.ts', '--output', release.root);
  app = path.join(release.root, "Tare's app");
  fs.renameSync(path.join(release.root, 'linux-unpacked'), app);
});
test.afterAll(() => release.remove());

/** The scratch's variables, with a PATH that has what shell scripts need and no Node. */
function withoutNode(scratch: Scratch): Record<string, string> {
  const bin = path.join(scratch.root, 'bin');
  fs.mkdirSync(bin);
  for (const name of ['bash', 'cp', 'dirname', 'mktemp', 'readlink']) {
    fs.symlinkSync([`/usr/bin/${name}`, `/bin/${name}`].find(fs.existsSync) ?? name, path.join(bin, name));
  }
  return { ...scratch.env, PATH: bin };
}

/** Starts the slimmed server as a client would: by the entry that Tare wrote. */
async function toolsThroughGateway(scratch: Scratch, env: Record<string, string>): Promise<string[]> {
  const { command, args } = JSON.parse(scratch.read(CLAUDE_JSON) ?? '').mcpServers.memory;
  const client = new Client({ name: 'claude-code', version: '2.1.358' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd: scratch.project, stderr: 'ignore' }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.map(({ name }) => name);
}

test('the window switches a tool off, and puts a working `tare` on the PATH', async ({ scratch }) => {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const env = withoutNode(scratch);
  const window = await _electron.launch({
    executablePath: path.join(app, 'tare-desktop'),
    args: ['--project', scratch.project, ...sandboxFlags()],
    env: { ...DISPLAY, ...env },
  });
  try {
    const page = await window.firstWindow();
    // The first start's offer is open all this time.
    await expect.poll(() => scratch.read('tare/window/command-offered')).not.toBeNull();
    await connectAll(page);
    await (await findSwitch(page, 'read_graph')).click();
    await reviewAndApply(page);
    expect(deniedIn(scratch)).toEqual(['mcp__memory__read_graph']);

    const command = path.join(scratch.home, '.local/bin/tare');
    expect(fs.existsSync(command)).toBe(false);
    // Playwright cannot press the buttons of a native dialog.
    const offer = await window.evaluate(
      ({ dialog, Menu }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (...args: unknown[]) => {
            resolve(JSON.stringify(args.at(-1)));
            return { response: 0, checkboxChecked: false };
          };
          const items = Menu.getApplicationMenu()?.items.flatMap(({ submenu }) => submenu?.items ?? []);
          items?.find(({ label }) => /tare.*command/i.test(label))?.click();
        }),
    );
    expect(offer).toContain(command);
    expect(offer).toContain('is not on your PATH');
    await expect.poll(() => fs.existsSync(command)).toBe(true);
    expect(await commandOf(command, scratch.project, env)('list')).toContain('read_graph');
  } finally {
    await window.close();
  }
});

test('the command line, the demo, the gateway and SQLite need no Node', async ({ scratch }) => {
  const env = withoutNode(scratch);
  const tare = commandOf(path.join(app, 'tare'), scratch.project, env);
  await expectMainJob(tare, scratch);
  await expectDemo(tare);
  await tare('slim', 'memory', '--mode=trim');
  expect(await toolsThroughGateway(scratch, env)).toContain('open_nodes');
  await expectSqlite(tare, scratch);
});

test("a sign-in is kept in the system's keyring", async ({ scratch }) => {
  const [server, stopKeyring] = await Promise.all([guardedServer(), startKeyring(scratch)]);
  try {
    scratch.write(CLAUDE_JSON, { mcpServers: { tracker: { type: 'http', url: server.url } } });
    const tare = commandOf(path.join(app, 'tare'), scratch.project, { ...withoutNode(scratch), BROWSER });
    expect(await tare('sign-in', 'tracker', '--counter=chars:4')).toContain("in the system's keyring");
  } finally {
    server.close();
    await stopKeyring();
  }
});

test('the gateway and the demo outlast the mount of an AppImage', async ({ scratch }) => {
  const env = withoutNode(scratch);
  // electron-builder's own AppRun. The runtime around it is a download, so links in a new folder stand for its mount.
  const names = { DesktopFileName: 'tare.desktop', ProductName: 'Tare', ProductFilename: 'Tare', ResourceName: 'tare' };
  fs.writeFileSync(path.join(app, 'AppRun'), generateAppRunScript({ ...names, ExecutableName: 'tare-desktop' }), {
    mode: 0o755,
  });
  const mounts = path.join(scratch.root, 'mounts');
  const mount = `mount=$(mktemp -d '${mounts}/XXXXXX') && cp -al "${app}/." "$mount"`;
  const image = scratch.write(
    'Tare.AppImage',
    `#!/bin/sh\n${mount}\nAPPIMAGE="$0" APPDIR="$mount" exec "$mount/AppRun" "$@"\n`,
  );
  fs.chmodSync(image, 0o755);
  fs.mkdirSync(mounts);
  const unmount = () => fs.readdirSync(mounts).map((name) => fs.rmSync(path.join(mounts, name), { recursive: true }));

  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  const mounted = commandOf(path.join(app, 'tare'), scratch.project, { ...env, APPIMAGE: image, APPDIR: app });
  await mounted('slim', 'memory', '--mode=trim', '--counter=chars:4');
  const launcher = path.join(scratch.home, '.local/libexec/tare/tare');
  expect(scratch.read(launcher)).toContain(image);
  expect(await toolsThroughGateway(scratch, env)).toContain('open_nodes');

  const tare = commandOf(launcher, scratch.project, env);
  await expectDemo(tare);
  unmount();
  expect(JSON.parse(await tare(...DEMO)).servers[0].state).toBe('cached');
});
