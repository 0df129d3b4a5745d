import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeScratch, REPOSITORY } from '../../../e2e/support/scratch.ts';
import { PROGRAMS } from '../../../e2e/support/workbench.ts';
import type { Change, Draft } from '../../../shared/changes/draft.ts';
import { NO_SLIM } from '../../../shared/inventory/slim-settings.ts';
import { createSession } from './session.ts';

const FILE_SERVER = path.join(REPOSITORY, 'e2e', 'support', 'file-server.js');
/** Leaves a file to say that it has started, and answers only once the test lets it. */
const HELD = `const [, folder, name, ...args] = process.argv;
fs.writeFileSync(path.join(folder, name + (process.env.MODE ?? '')), '');
while (!fs.existsSync(path.join(folder, 'go'))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
child_process.spawnSync(process.execPath, args, { stdio: 'inherit' });`;

const draftOf = (change: Change): Draft => ({ changes: [change], scope: 'user', consents: [] });

function open() {
  const scratch = makeScratch();
  const listing = scratch.write('tools.json', { tools: [{ name: 'get_note', inputSchema: { type: 'object' } }] });
  const entryOf = (name: string) => ({
    command: process.execPath,
    args: ['-e', HELD, scratch.root, name, FILE_SERVER, listing],
  });
  scratch.write('home/.claude.json', { mcpServers: { saved: entryOf('saved'), proved: entryOf('proved') } });
  const session = createSession(scratch.environment, { ...PROGRAMS['claude-code'], counter: 'chars:4' }, () => {});
  onTestFinished(() => session.close().then(() => scratch.remove()));
  const started = (...names: string[]) =>
    vi.waitUntil(() => names.every((name) => fs.existsSync(path.join(scratch.root, name))), 45_000);
  const tryOut = async (name: string, runs: string) => {
    const spec = { transport: 'stdio' as const, ...entryOf(runs), env: [] };
    const { entries } = await session.connectDraft({
      draft: draftOf({ kind: 'entry', action: 'add', scope: 'user', name, spec }),
    });
    return entries[0]?.server.state;
  };
  const connect = async () => {
    const { inventory } = await session.connect({ servers: ['saved'] });
    return inventory?.servers.find(({ name }) => name === 'saved')?.state;
  };
  return { session, started, tryOut, connect, letGo: () => scratch.write('go', '') };
}

const JOBS = ['connect', 'connectDraft', 'varyServer', 'apply'] as const;

test.each(JOBS)('cancelling %s leaves the other jobs running to their results', async (job) => {
  const { session, started, tryOut, connect, letGo } = open();
  const draft = draftOf({ kind: 'slim', name: 'proved', settings: { ...NO_SLIM, mode: 'trim' } });
  const { id: reviewId } = await session.review({ draft });
  const finishes = {
    connect: connect().then((state) => state === 'connected'),
    connectDraft: tryOut('tried', 'tried').then((state) => state === 'connected'),
    varyServer: session
      .varyServer({ server: 'saved', variable: 'MODE', values: ['-a', '-b'] })
      .then((runs) => runs.filter((run) => 'tools' in run).length === 2),
    apply: session.apply({ draft, reviewId }).then(({ outcome }) => outcome === 'applied'),
  };
  await started('saved', 'tried', 'saved-a', 'proved');

  await (job === 'connect' ? session.cancelConnect({ servers: ['saved'] }) : session.cancelJob({ job }));
  expect(await finishes[job]).toBe(false);
  letGo();
  for (const other of JOBS) expect(await finishes[other], other).toBe(other !== job);
});

test('a server that two jobs wait for outlasts the one that started it', async () => {
  const { session, started, tryOut, connect, letGo } = open();
  const trial = tryOut('twin', 'saved');
  await started('saved');
  const connection = connect();
  await session.getView({});

  await session.cancelJob({ job: 'connectDraft' });
  await trial;
  letGo();
  expect(await connection).toBe('connected');
});
