import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { SLIM_MODES } from '../../shared/inventory/slim-settings.ts';
import { presentIn, unreachable } from './reach.ts';

test.each(['everything', 'filesystem', 'memory'])('every mode reaches each tool of server-%s', async (server) => {
  const home = mkdtempSync(path.join(tmpdir(), 'tare-reach-'));
  const script = path.resolve(`node_modules/@modelcontextprotocol/server-${server}/dist/index.js`);
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(async () => {
    await client.close();
    rmSync(home, { recursive: true, force: true });
  });
  const args = server === 'filesystem' ? [script, home] : [script];
  const env = { HOME: home, USERPROFILE: home };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
  const { tools } = await client.listTools();
  for (const mode of SLIM_MODES) {
    expect(unreachable(tools, presentIn(mode, tools))).toEqual([]);
    expect(unreachable(tools, presentIn(mode, tools.slice(1)))).toEqual([`${tools[0]?.name} is not listed or found.`]);
  }
});
