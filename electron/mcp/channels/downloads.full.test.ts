import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { listServer } from '../connect.ts';
import { optionsFor } from '../fixtures/connecting.ts';

const TIMEOUT_MS = 600_000;

/** Connects under a deadline that comes when the test says so. */
function connect(scratch: Scratch, [command = '', ...args]: string[], env: Record<string, string> = {}) {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const stages: string[] = [];
  const closing: Promise<void>[] = [];
  const result = listServer(
    { transport: 'stdio', command, args, env, cwd: scratch.project },
    optionsFor(scratch.environment, {
      timeoutMs: TIMEOUT_MS,
      onProgress: (stage) => stages.push(stage),
      onClosing: (gone) => closing.push(gone),
    }),
  );
  const deadline = timers.mock.calls.find(([, delay]) => delay === TIMEOUT_MS)?.[0];
  timers.mockRestore();
  return {
    reach: (stage: string) => expect.poll(() => stages.at(-1), { timeout: 45_000 }).toBe(stage),
    async expire() {
      deadline?.();
      await result;
      await Promise.all(closing);
      return result;
    },
  };
}

function freshScratch() {
  const scratch = makeScratch();
  onTestFinished(() => scratch.remove());
  return scratch;
}

/** A registry with one package, a server that never answers. It holds the tarball back until it is released. */
async function slowRegistry(scratch: Scratch) {
  const manifest = { name: 'mute-server', version: '1.0.0', bin: { 'mute-server': 'mute.js' } };
  scratch.write('package/package.json', manifest);
  scratch.write('package/mute.js', '#!/usr/bin/env node\nsetTimeout(() => {}, 60_000);\n');
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: scratch.root });
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const registry = http.createServer(async ({ url, headers }, response) => {
    if (url === '/mute.tgz') return response.end(await released.then(() => tarball));
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `http://${headers.host}/mute.tgz` } } };
    return response.end(JSON.stringify({ name: manifest.name, 'dist-tags': { latest: '1.0.0' }, versions }));
  });
  onTestFinished(() => registry.close().closeAllConnections());
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  const env = {
    npm_config_registry: `http://127.0.0.1:${(registry.address() as AddressInfo).port}`,
    npm_config_globalconfig: scratch.write('npmrc', 'update-notifier=false\naudit=false\n'),
  };
  return { env, release };
}

test('the real npx is downloading until it has started the server, whose silence is then a hang', async () => {
  const scratch = freshScratch();
  const { env, release } = await slowRegistry(scratch);

  const first = connect(scratch, ['sh', '-c', 'npx -y mute-server; true'], env);
  await first.reach('downloading with npx');
  expect(await first.expire()).toMatchObject({
    failure: { code: 'downloading', message: expect.stringContaining('npx was still downloading it after 600 s') },
  });

  // An npx that was ended as it installed leaves a lock in its cache, which the next one would wait a minute for.
  const second = connect(freshScratch(), ['npx', '-y', 'mute-server'], env);
  await second.reach('downloading with npx');
  release();
  await second.reach('starting');
  expect(await second.expire()).toMatchObject({ failure: { code: 'timeout' } });
});

test("a pull is known by the lines that docker's command prints", async () => {
  const scratch = freshScratch();
  const script = `echo "Unable to find image 'mute:latest' locally" >&2
    until [ -e pulled ]; do sleep 0.1; done
    echo 'Status: Downloaded newer image for mute:latest' >&2; sleep 60`;

  const first = connect(scratch, ['sh', '-c', script]);
  await first.reach('downloading with docker');
  expect(await first.expire()).toMatchObject({ failure: { code: 'downloading' } });

  const second = connect(scratch, ['sh', '-c', script]);
  await second.reach('downloading with docker');
  fs.writeFileSync(`${scratch.project}/pulled`, '');
  await second.reach('starting');
  expect(await second.expire()).toMatchObject({ failure: { code: 'timeout' } });
});
