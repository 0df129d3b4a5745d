import type { ServerResponse } from 'node:http';
import { fetch } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openRemote } from '../../electron/gateway/remote/link.ts';
import { parseServe } from '../../electron/slim/entry/command.ts';
import { listen } from '../support/listen.ts';
import { scratchForTest, serveArgs } from './peer.ts';

const REPLY = '{"jsonrpc":"2.0","id":1,"result":{}}';
const anyMoment = () => new Promise(setImmediate);

test('a remote call outlasts an hour of silence, before the headers or after them', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const silent: ServerResponse[] = [];
  const server = await listen((request, response) => {
    response.setHeader('content-type', 'text/event-stream');
    if (request.url === '/after') response.write(': working\n\n');
    silent.push(response);
  });
  onTestFinished(server.close);
  const { environment } = scratchForTest();
  const urls = ['/before', '/after'].map((route) => server.origin + route);
  const replies = urls.map((url) => {
    const command = parseServe(serveArgs('trim', [url]).slice(1));
    const link = openRemote({ transport: 'http', url, headers: {} }, command, environment);
    link.send('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"build"}}\n');
    return new Promise((heard) => link.listen({ onLine: heard, onGone: heard, onMessage: ({ line }) => heard(line) }));
  });
  // These show that the clock below is the one that a request would run out on.
  const ordinary = Promise.allSettled(urls.map(async (url) => (await fetch(url)).text()));

  while (silent.length < 4) await anyMoment();
  await vi.advanceTimersByTimeAsync(3_600_000);
  for (const response of silent) response.end(`data: ${REPLY}\n\n`);
  expect(await ordinary).toMatchObject([
    { reason: { cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } } },
    { reason: { cause: { code: 'UND_ERR_BODY_TIMEOUT' } } },
  ]);
  expect(await Promise.all(replies)).toEqual([`${REPLY}\n`, `${REPLY}\n`]);
});
