import fs from 'node:fs';
import { expect, test } from 'vitest';
import { repositories } from '../support/many-projects.ts';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { makeBench, namesIn } from './bench.ts';
import { captureEach, NoRequestError } from './harness/capture.ts';
import { binaryOf } from './harness/programs.ts';
import { captureIn, quickSession } from './sample.ts';

test.each([
  ['claude-code', 'mcp__memory__add_observations'],
  ['opencode-2', 'memory_add_observations'],
])('%s, which is impatient, is held back until a slow server has connected', async (program, tool) => {
  const memory = ['/bin/sh', '-c', 'sleep 4 && exec "$@"', 'sh', ...REFERENCE_SERVERS.memory];
  expect(namesIn(await makeBench(program, { servers: { memory } }).capture())).toContain(tool);
});

test('a late write of one Claude Code session does not cost the next its trust', async () => {
  const { scratch } = makeBench('claude-code', {});
  const { home, system, project } = scratch;
  // Each start finds the file as the one before it read it.
  const binary = scratch.write(
    'claude',
    `#!/bin/sh
    [ -f ~/read ] && cp ~/read ~/.claude.json
    cp ~/.claude.json ~/read
    exec '${binaryOf('claude-code')}' "$@"\n`,
  );
  fs.chmodSync(binary, 0o755);
  const projects = Object.values(repositories(scratch, 'first', 'second'));
  const turns = await captureEach({ program: 'claude-code', binary, home, system, project }, projects);
  expect(turns.map(({ text }, index) => text.includes(projects[index]))).toEqual([true, true]);
});

test('a client finds its managed settings in the scratch system folder', async () => {
  const bench = makeBench('claude-code', { session: 'headless' });
  expect(namesIn(await bench.capture())).toContain('WebFetch');
  bench.scratch.write('system/claude-code/managed-settings.json', { permissions: { deny: ['WebFetch'] } });
  expect(namesIn(await bench.capture())).not.toContain('WebFetch');
});

test('OpenCode 1 runs in a home that OpenCode 2 has used', async () => {
  const bench = makeBench('opencode-2', {});
  expect(namesIn(await bench.capture())).toContain('shell');
  expect(namesIn(await captureIn(bench.scratch, 'opencode-1'))).toContain('bash');
});

test.each([
  ['claude-code', '.claude.json'],
  ['opencode-1', '.config/opencode/opencode.json'],
])('when %s sends no request, its output is in the error', async (program, file) => {
  const bench = makeBench(program, { ...quickSession(program) });
  bench.scratch.write(`home/${file}`, '{ "broken": ');
  const error = await bench.capture().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(NoRequestError);
  expect(error.output).toContain(file);
});
