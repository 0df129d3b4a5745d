import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { nodeArgumentsOf } from '../../e2e/support/prebuilt.ts';
import { makeScratch } from '../../e2e/support/scratch.ts';
import { listServer } from './connect.ts';
import { LIKE_CLAUDE_CODE, listingOf, optionsFor } from './fixtures/connecting.ts';
import type { Launch } from './protocol/listing.ts';

const scratch = makeScratch();
afterAll(() => scratch.remove());

async function expectRawListing(launch: Launch) {
  const { tools, instructions, warnings } = listingOf(await listServer(launch, optionsFor(scratch.environment)));
  expect(JSON.stringify(tools[0])).toBe('{"z":1,"inputSchema":{},"name":"bad"}');
  expect(tools[1]?.heard).toEqual({
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': LIKE_CLAUDE_CODE.clientInfo,
    'io.modelcontextprotocol/clientCapabilities': LIKE_CLAUDE_CODE.capabilities,
  });
  expect({ instructions, warnings }).toEqual({ instructions: 'Be new.', warnings: [] });
}

test('a server that speaks only 2026-07-28 is listed over stdio', async () => {
  const args = [...nodeArgumentsOf('modern-server'), 'stdio'];
  await expectRawListing({ transport: 'stdio', command: process.execPath, args, env: {}, cwd: scratch.project });
});

test('and over HTTP, with the headers of its entry', async () => {
  const child = spawn(process.execPath, [...nodeArgumentsOf('modern-server'), 'http'], {
    env: scratch.env,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [{ port }] = await once(child, 'message');
  for (const transport of ['http', 'auto'] as const) {
    await expectRawListing({ transport, url: `http://127.0.0.1:${port}/mcp`, headers: { 'X-Key': 'secret' } });
  }
});
