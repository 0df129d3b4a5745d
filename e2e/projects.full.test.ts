import { afterEach, beforeEach, expect, test } from 'vitest';
import { claudeRecords, repositories } from './support/many-projects.ts';
import { makeScratch, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, type Program } from './support/workbench.ts';

let scratch: Scratch;
let at: Record<'web' | 'api' | 'docs', string>;
beforeEach(() => {
  scratch = makeScratch();
  at = repositories(scratch, 'web', 'api', 'docs');
  const projects = claudeRecords(Object.values(at));
  scratch.write('home/.claude.json', { mcpServers: { s: { command: 'serve' } }, projects });
});
afterEach(() => scratch.remove());

const run = (program: Program, ...args: string[]) =>
  tare(scratch, [...args, ...flagsFor(program), '--counter=chars:4']);

/** Null stands for new projects. */
async function whereOn(program: Program): Promise<(string | null)[]> {
  const { projects, newProjects } = JSON.parse((await run(program, 'projects', '--json')).stdout);
  return [newProjects, ...projects].filter(({ servers }) => servers[0]?.enabled).map(({ path }) => path);
}

test('tare on brings a server that has moved to one more project, and back to the user scope', async () => {
  const before = JSON.parse(scratch.read('home/.claude.json'));
  await run('claude-code', 'off', 's', '--except', at.web);
  expect((await run('claude-code', 'history')).stdout).toContain('s by default; switched on the server s in web');
  await run('claude-code', 'on', 's', '--project', at.api);
  expect(await whereOn('claude-code')).toEqual([at.api, at.web]);
  await run('claude-code', 'on', 's', '--scope=user', '--project', at.web);
  expect(JSON.parse(scratch.read('home/.claude.json'))).toEqual(before);
});

test('a row counts the servers of a folder that Grok has yet to ask about, as the project itself does', async () => {
  scratch.write('home/.grok/config.toml', '[mcp_servers.s]\ncommand = "serve"\n');
  await run('grok', 'off', 's', '--share-entry', '--except', at.web);
  expect(await whereOn('grok')).toEqual([at.web]);
});

test("the demo's project is listed", async () => {
  expect((await run('claude-code', 'projects', '--demo')).stdout).toContain('~/demo-project');
});
