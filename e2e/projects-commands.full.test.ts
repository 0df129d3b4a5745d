import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { claudeHistory } from './support/histories.ts';
import { claudeRecords, repositories, worktreeOf } from './support/many-projects.ts';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, plainTool } from './support/workbench.ts';

const FILE_SERVER = path.join(REPOSITORY, 'e2e/support/file-server.js');

let scratch: Scratch;
let at: Record<'web' | 'api' | 'docs', string>;
beforeEach(() => {
  scratch = makeScratch();
  at = repositories(scratch, 'web', 'api', 'docs');
});
afterEach(() => scratch.remove());

const listing = (...names: string[]) => ({ tools: names.map(plainTool) });
const server = (file: string, ...more: string[]) => ({ command: process.execPath, args: [FILE_SERVER, file, ...more] });

function configure(mcpServers: object, folders = Object.values(at)): void {
  scratch.write('home/.claude.json', { mcpServers, projects: claudeRecords(folders) });
}

const run = (...args: string[]) => tare(scratch, [...args, ...flagsFor('claude-code'), '--counter=chars:4']);
const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);
const check = (project: string, ...more: string[]) => run('check', '--budget=90000', '--project', project, ...more);

test("a user's server that was listed in one project has figures in another, and a project's does not", async () => {
  const entry = server(scratch.write('tools.json', listing('a', 'b')));
  configure({ s: entry });
  const own = await json('list', '--connect', '--project', at.web);
  const borrowed = await json('list', '--project', at.api);
  expect(borrowed.servers[0]).toMatchObject({ state: 'cached', measuredIn: at.web });
  expect(borrowed.totals.mcpLoaded).toBe(own.totals.mcpLoaded);
  expect((await check(at.api)).status).toBe(0);

  const theirs = { mcpServers: { theirs: { ...entry, env: { MODE: 'team' } } } };
  for (const project of [at.api, at.docs]) scratch.write(path.join(project, '.mcp.json'), theirs);
  await run('list', '--connect', '--trust', '--project', at.api);
  const { servers } = await json('list', '--connect', '--project', at.docs);
  expect(servers).toMatchObject([
    { name: 'theirs', state: 'untrusted', measuredAt: null },
    { name: 's', state: 'connected' },
  ]);
  expect(servers[1].measuredIn).toBeUndefined();
});

test('check takes no figures from another project where the entry depends on the project, or the lists differ', async () => {
  configure({ s: server(scratch.write('tools.json', listing('a')), '.') });
  await check(at.web, '--connect');
  expect(await check(at.api)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('its entry depends on the project'),
  });

  configure({ s: server('{CLAUDE_PROJECT_DIR}/tools.json') });
  scratch.write(path.join(at.web, 'tools.json'), listing('a'));
  scratch.write(path.join(at.api, 'tools.json'), listing('a', 'b'));
  for (const project of [at.web, at.api]) expect((await check(project, '--connect')).status).toBe(0);
  expect(await check(at.docs)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('listed differently in two'),
  });
});

test('projects folds worktrees and subfolders in, skips what is gone, and gives a broken or slow one its own state', async () => {
  const { stuck } = repositories(scratch, 'stuck');
  fs.rmSync(path.join(stuck, '.git'), { recursive: true });
  // Opening a pipe that nobody writes to blocks, as a lost network disk does.
  execFileSync('mkfifo', [path.join(stuck, '.git')]);
  const tree = worktreeOf(scratch, at.web, 'fix');
  const below = path.dirname(scratch.write(path.join(at.api, 'lib/README'), ''));
  configure({ s: server(scratch.write('tools.json', listing('a'))) }, [
    stuck,
    tree,
    below,
    at.docs,
    '/gone',
    'relative',
  ]);
  scratch.write(path.join(at.docs, '.mcp.json'), '{ "mcpServers": ');
  claudeHistory(scratch, ['mcp__s__a'], 'one', at.web);
  claudeHistory(scratch, ['mcp__s__a', 'mcp__s__a'], 'two', tree);

  const { projects, newProjects } = await json('projects', '--connect');
  expect(projects.map(({ path: folder, worktrees, state }) => [folder, worktrees, state])).toEqual([
    [at.api, [], 'read'],
    [at.docs, [], 'broken'],
    [stuck, [], 'slow'],
    [at.web, [tree], 'read'],
  ]);
  expect(projects.map(({ servers }) => servers[0]?.uses)).toEqual([null, null, undefined, 3]);
  expect(projects[2].totals).toBeNull();
  expect(projects[3].totals).toEqual((await json('list', '--project', at.web)).totals);
  expect(newProjects.servers).toMatchObject([{ name: 's', enabled: true }]);
});

test('--keep-used leaves a project with no history as it is, and --except replaces the exceptions', async () => {
  configure({ s: server(scratch.write('tools.json', listing('a'))) });
  claudeHistory(scratch, ['mcp__s__a'], 'one', at.web);
  claudeHistory(scratch, [], 'two', at.api);
  const whereOn = async () => {
    const { projects, newProjects } = await json('projects');
    return [newProjects, ...projects].filter(({ servers }) => servers[0]?.enabled).map(({ path: folder }) => folder);
  };
  expect((await run('projects', '--connect', '--keep-used')).stdout).toContain('New projects will not have it');
  expect(await whereOn()).toEqual([at.docs, at.web]);
  expect((await run('off', 's', '--scope=user', '--except', at.api)).status).toBe(0);
  expect(await whereOn()).toEqual([at.api]);
  expect(await run('off', 's', '--except', 'nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nowhere is not a folder'),
  });
});
