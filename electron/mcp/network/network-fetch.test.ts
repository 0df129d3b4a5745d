import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import v8 from 'node:v8';
import vm from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { COMMON_RULES } from './network.ts';
import { fetchThrough } from './network-fetch.ts';

test("a request's deadline survives a collection of garbage while its body is read", async () => {
  const server = http.createServer((_request, response) => response.write('more to come'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const request = fetchThrough({ rules: COMMON_RULES, variables: {}, folder: '.', systemDir: '.' });
  const deadline = new WeakRef(AbortSignal.timeout(3_600_000));
  const response = await request(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {
    signal: deadline.deref(),
  });
  await new Promise(setImmediate);
  v8.setFlagsFromString('--expose-gc');
  vm.runInNewContext('gc')();
  expect(deadline.deref()).toBeDefined();
  await response.body?.cancel();
});
