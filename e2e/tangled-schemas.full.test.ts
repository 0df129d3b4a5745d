// Without their bounds these tests never end. How long they take is for `npm run bench -- tangles`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { presentIn } from '../build/slim/reach.ts';
import { adviseSlim } from '../electron/features/slim/advice.ts';
import { Router } from '../electron/slim/route.ts';
import { scratchForTest } from './gateway/peer.ts';
import { REPOSITORY, tare } from './support/scratch.ts';
import { ONE_SERVER, TANGLES, tangledTool } from './support/tangled-schemas.ts';
import { flagsFor, PROGRAMS, type Program, plainTool, Workbench } from './support/workbench.ts';

const TOOLS = Object.values(TANGLES).map((schema, index) => tangledTool(`get_t${index}`, schema));

async function benchFor(program: Program, tools = TOOLS) {
  const scratch = scratchForTest();
  for (const [file, contents] of Object.entries(ONE_SERVER)) scratch.write(file, contents);
  return { scratch, bench: await new Workbench(scratch, program).listed(tools) };
}

test.each(Object.keys(PROGRAMS) as Program[])('%s prices every tangle, with Slim and without', async (program) => {
  const { bench } = await benchFor(program);
  const snapshot = await bench.load();
  expect(snapshot.inventory.tools.filter(({ server, tokens }) => server && tokens)).toHaveLength(TOOLS.length);
  expect((await adviseSlim(bench.engine, snapshot)).servers).toHaveLength(1);
});

test('where a client spells a tangle out, check names the tool and cannot tell until it is off', async () => {
  const { scratch } = await benchFor('opencode-2', [...TOOLS.slice(0, 1), plainTool('sound')]);
  const run = (...args: string[]) => tare(scratch, [...args, ...flagsFor('opencode-2'), '--counter=chars:4']);
  expect(await run('check', '--budget=1M')).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/s cannot be priced in full.*"get_t0" .*Switch it off/),
  });
  expect(await run('off', 's', 'get_t0', '--scope=user')).toMatchObject({ status: 0 });
  expect(await run('check', '--budget=1M')).toMatchObject({ status: 0 });
});

test('Codex sends "unknown" for a type that is too long, so that is a figure', async () => {
  const { bench } = await benchFor('codex', TOOLS.slice(0, 1));
  const { inventory, details } = await bench.load();
  expect(inventory.problems).toEqual([]);
  expect([...details.values()].find(({ server }) => server)?.line).toContain('Promise<CallToolResult>');
});

test('the gateway leaves arguments that it cannot check in time to the server, and still checks through references', () => {
  const plain = { type: 'object', properties: { root: { $ref: '#/$defs/n' } }, $defs: { n: { type: 'number' } } };
  const router = new Router(presentIn('search', [...TOOLS, tangledTool('plain', plain)]));
  const kindOf = (action: string) => router.route('execute', { action, args: { root: 'text' } }).kind;
  const kinds = new Map(Object.keys(TANGLES).map((name, index) => [name, kindOf(`get_t${index}`)]));
  expect([kinds.get('a doubling union'), kindOf('plain')]).toEqual(['call', 'answer']);
});

test('Ctrl-C ends work that never returns to the event loop', async () => {
  const script = `process.on('SIGINT', () => process.exit(130));
    const { interruptibly } = await import('./electron/base/watchdog.ts');
    await interruptibly(() => { console.log('busy'); for (;;); });`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { cwd: REPOSITORY });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdout.once('data', () => child.kill('SIGINT'));
  expect(await once(child, 'exit')).toEqual([130, null]);
});
