import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { writeServer } from '../support/entries.ts';
import { remoteServer } from '../support/network.ts';
import { Workbench } from '../support/workbench.ts';
import { makeBench } from './bench.ts';
import { quickSession } from './sample.ts';

const PLANTED = {
  PLAIN: 'plain',
  TZ: 'UTC',
  MY_TOKEN: 'token-value',
  KEYBOARD: 'dvorak-layout',
  DB_PASSWORD: 'password-value',
  PIP_CERT: '/nowhere.pem',
  UPSTREAM: 'https://me:secret@docs.test',
  DATABASE_URL: 'postgres://docs.test/shop',
};

test.each([
  ['codex', 'server'],
  ['gemini', 'server'],
  ['codex', 'http_headers_helper'],
  ['claude-code', 'headersHelper'],
] as const)('%s and Tare give its %s the same folder and variables', async (program, what) => {
  const { scratch, capture } = makeBench(program, { ...quickSession(program), env: PLANTED });
  const script = scratch.write('note.sh', `{ pwd; env; } > ${scratch.root}/noted`);
  // A real client has a loopback of its own, where nothing answers. The helper runs before the first request.
  const { url, close } = await remoteServer();
  onTestFinished(close);
  if (what === 'server') writeServer(scratch, program, ['sh', script]);
  else if (program === 'codex') writeServer(scratch, program, url, { [what]: `sh ${script}; exit 1` });
  else {
    scratch.write('project/.mcp.json', { mcpServers: { docs: { type: 'http', url, [what]: `sh ${script}` } } });
    scratch.write('home/.claude.json', { projects: { [scratch.project]: { hasTrustDialogAccepted: true } } });
  }
  const noted = (): string[] => {
    const [folder = '', ...lines] = scratch.read('noted')?.split('\n') ?? [];
    fs.rmSync(`${scratch.root}/noted`);
    return [folder, ...lines.filter((line) => Object.hasOwn(PLANTED, line.split('=')[0] ?? '')).sort()];
  };

  await capture();
  const real = noted();
  const bench = new Workbench(scratch, program, { variables: PLANTED });
  await bench.engine.connect(await bench.load(), { trustAll: true });
  await bench.engine.cancelAll();
  expect(noted()).toEqual(real);
  expect(real).toContain('TZ=UTC');
  expect(real).not.toContain('MY_TOKEN=token-value');
});
