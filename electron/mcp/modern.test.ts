import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../e2e/support/listen.ts';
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

/** Turns down with this error whatever it has no result for. */
async function listRefusing(code: number, results: Record<string, object>) {
  const server = await listen(async (request, response) => {
    const { id, method } = (await json(request)) as { id: number; method: string };
    const result = results[method];
    const answer = result
      ? { result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result } }
      : { error: { code, message: `no ${method}` } };
    response.writeHead(result ? 200 : 400, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
  onTestFinished(server.close);
  return listServer({ transport: 'http', url: server.origin, headers: {} }, optionsFor(scratch.environment));
}

test.each([-32020, -32602])('error %i to initialize is a sign of that revision too', async (code) => {
  const results = {
    'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
    'tools/list': { tools: [{ name: 'a' }] },
  };
  expect(listingOf(await listRefusing(code, results)).tools).toEqual([{ name: 'a' }]);
});

test("an older server's own complaint about initialize is the one that is shown", async () => {
  expect(await listRefusing(-32602, {})).toMatchObject({
    failure: { message: expect.stringContaining('no initialize') },
  });
});
