import { expect, onTestFinished, test } from 'vitest';
import { benchIn, expectedBy, NO_REQUEST, sentBy } from '../differential/compare.ts';
import { commandOf } from '../differential/generate.ts';
import { makeScratch } from '../support/scratch.ts';
import { encodings } from './encodings.ts';

const [command, ...args] = commandOf('s', 'project');
const openCode = { 'opencode.json': { mcp: { s: { type: 'local', command: [command, ...args] } } } };

test.each([
  [
    'claude-code',
    {
      '.mcp.json': { mcpServers: { s: { command, args } } },
      '.claude/settings.json': { permissions: { deny: ['Web*'] } },
    },
  ],
  ['opencode-1', openCode],
  ['opencode-2', openCode],
])('Tare counts what %s loads from files in each encoding', async (program, files) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [projects, expected] = [[], []];
  for (const [index, encode] of Object.values(encodings).entries()) {
    const project = `${scratch.root}/project-${index}`;
    for (const [file, value] of Object.entries(files))
      scratch.write(`${project}/${file}`, encode(JSON.stringify(value)));
    const bench = await benchIn(scratch, program, project);
    const stops = (await bench.inventory()).problems.some(({ kind }) => kind === 'broken');
    projects.push(project);
    expected.push(stops ? [expect.stringContaining(NO_REQUEST)] : (await expectedBy(bench)).sort());
  }
  expect((await sentBy(scratch, program, projects)).map((names) => names.sort())).toEqual(expected);
});
