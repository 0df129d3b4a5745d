// One sync gives a team on three clients the same MCP tools.
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { entryOf, makeScratch, REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { namesIn } from './bench.ts';
import { captureIn } from './sample.ts';

const OFF = { files: ['write_file', 'edit_file', 'move_file'], notes: ['delete_entities', 'delete_relations'] };

test('from .mcp.json and a profile, the real clients send the same tools, and a lost deny fails the check', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const { filesystem, memory } = REFERENCE_SERVERS;
  scratch.write('project/.mcp.json', { mcpServers: { files: entryOf(filesystem), notes: entryOf(memory) } });
  const servers = Object.entries(OFF).map(([name, off]) => ({ name, enabled: true, off }));
  scratch.write('project/.tare.json', { version: 1, profiles: { core: { servers } } });
  const flags = ['--profile=core', '--connect', '--trust'];
  expect(await tare(scratch, ['sync', ...flags, '--to', 'claude-code', 'opencode', 'codex'])).toMatchObject({
    status: 0,
  });

  // A teammate has only the project's files.
  fs.rmSync(scratch.env.TARE_HOME ?? '', { recursive: true });
  scratch.write('home/.codex/config.toml', `[projects."${scratch.project}"]\ntrust_level = "trusted"\n`);
  const sent: string[][] = [];
  for (const program of ['claude-code', 'opencode-1', 'codex'] as const) {
    // With a model that it does not know, Codex sends every tool by name.
    const turn = await captureIn(scratch, program, {
      session: 'headless',
      ...(program === 'codex' && { model: 'local' }),
    });
    const names = namesIn(turn).flatMap((name) => /(files|notes)_+(\w+)$/.exec(name)?.slice(1).join('/') ?? []);
    sent.push([...new Set(names)].sort());
  }
  const [first = [], ...others] = sent;
  expect(first).toHaveLength(14 + 9 - 5);
  expect(first).not.toContain('files/write_file');
  expect(others).toEqual([first, first]);

  expect((await tare(scratch, ['check'])).status).toBe(0);
  const file = 'project/.codex/config.toml';
  scratch.write(file, scratch.read(file)?.replace(/"edit_file",?/, '') ?? '');
  expect(await tare(scratch, ['check'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('(Codex).\n  The tool edit_file of files is on, and the profile has it off.'),
  });
});
