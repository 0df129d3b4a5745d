// Runs the steps of action.yml as GitHub's runner does, on a pull request in a local repository.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { marked } from 'marked';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commitAll, git } from './support/git.ts';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, plainTool } from './support/workbench.ts';

interface Step {
  run: string;
  shell: string;
  'working-directory': string;
  env?: Record<string, string>;
}

const action = load(fs.readFileSync(path.join(REPOSITORY, 'action.yml'), 'utf8')) as {
  inputs: Record<string, { default: string }>;
  runs: { using: string; steps: [install: Step, gate: Step] };
};
const [INSTALL, GATE] = action.runs.steps;
const SERVER = path.join(REPOSITORY, 'e2e/support/file-server.js');
const REGISTRY = 'http://127.0.0.1:9/of-the-pull-request';

let scratch: Scratch;
let merge: string;
const at = (name: string): string => path.join(scratch.root, name);
const hasRun = (): boolean => fs.existsSync(at('ran'));

function runStep(step: Step, inputs: Record<string, string> = {}, variables: Record<string, string> = {}) {
  const context: Record<string, string> = { 'runner.temp': at('temp') };
  for (const [name, input] of Object.entries(action.inputs)) context[`inputs.${name}`] = inputs[name] ?? input.default;
  const filled = (text: string): string =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, name: string) => context[name] ?? expect.fail(`No context has ${name}.`));
  const env = {
    ...scratch.env,
    PATH: [at('bin'), scratch.env.PATH].join(path.delimiter),
    RUNNER_TEMP: at('temp'),
    GITHUB_ACTION_PATH: REPOSITORY,
    GITHUB_WORKSPACE: scratch.project,
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_SHA: merge,
    GITHUB_STEP_SUMMARY: scratch.write('summary', ''),
    GITHUB_OUTPUT: scratch.write('output', ''),
    ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)])),
    ...variables,
  };
  const args = ['--noprofile', '--norc', '-eo', 'pipefail', scratch.write('step.sh', filled(step.run))];
  const run = spawnSync(step.shell, args, { cwd: filled(step['working-directory']), env, encoding: 'utf8' });
  return { ...run, summary: scratch.read('summary') ?? '', output: scratch.read('output') ?? '' };
}

/** The real npm says which settings it would go by, and this checkout's packages stand in for the download. */
function recordNpm(): void {
  const npm = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh
{ echo "$@"; "${npm}" config get registry; "${npm}" prefix; } > "${at('npm-saw')}"
ln -s "${fs.realpathSync(path.join(REPOSITORY, 'node_modules'))}" node_modules\n`;
  fs.chmodSync(scratch.write('bin/npm', script), 0o755);
}

beforeAll(async () => {
  scratch = makeScratch();
  fs.mkdirSync(at('temp'));
  const notes = { command: 'node', args: [SERVER, scratch.write('tools.json', { tools: [plainTool('get_note')] })] };
  scratch.write('project/.mcp.json', { mcpServers: { notes } });
  scratch.write('project/.claude/settings.json', { enableAllProjectMcpServers: true });
  const save = ['check', '--request', '--budget=30K', '--counter=chars:4', '--connect', '--trust', '--save'];
  expect(await tare(scratch, [...save, ...flagsFor('claude-code')])).toMatchObject({ status: 0 });
  commitAll(scratch);

  git(scratch, 'switch', '--create', 'pull-request');
  const touch = `touch ${at('ran')}`;
  scratch.write('project/.npmrc', `registry=${REGISTRY}\n`);
  scratch.write('project/package.json', { scripts: { preinstall: touch, prepare: touch, build: touch } });
  scratch.write('project/CLAUDE.md', 'A rule. '.repeat(20_000));
  commitAll(scratch);
  git(scratch, 'switch', 'master');
  git(scratch, 'merge', '--no-ff', '--no-edit', 'pull-request');
  merge = git(scratch, 'rev-parse', 'HEAD');
  recordNpm();
  const { status, stderr } = runStep(INSTALL);
  expect(status, stderr).toBe(0);
});
afterAll(() => scratch.remove());

test("it installs outside the workspace, with none of the pull request's settings or scripts", () => {
  const [words, registry, prefix] = scratch.read('npm-saw')?.split('\n') ?? [];
  expect([words, prefix]).toEqual([expect.stringContaining('--ignore-scripts'), at('temp/tare-action')]);
  expect(new URL(registry ?? '').host).not.toBe(new URL(REGISTRY).host);
  expect([hasRun(), git(scratch, 'status', '--porcelain')]).toEqual([false, '']);
});

test('no expression is part of a script, and no input is run', () => {
  expect(action.runs).toMatchObject({ using: 'composite', steps: { length: 2 } });
  for (const { run } of action.runs.steps) expect(run).not.toContain('${{');
  const text = `$(touch ${at('ran')})"; touch ${at('ran')}; "`;
  for (const name of Object.keys(action.inputs))
    expect(runStep(GATE, { [name]: text }), name).toMatchObject({
      status: 2,
      summary: expect.stringContaining('no report'),
    });
  expect(hasRun()).toBe(false);
});

test('a pull request that goes over budget fails, and the summary says what it adds', () => {
  const { status, summary, output } = runStep(GATE);
  expect(status).toBe(1);
  expect(summary).toMatch(/Over budget.*`CLAUDE\.md` \| added \| \+40,/s);
  expect(output).toContain('status=1\n');
  expect(scratch.read(/^report=(.*)$/m.exec(output)?.[1] ?? '')).toBe(summary);
});

test('a push is checked with no base, and takes flags', () => {
  const pushed = runStep(GATE, { args: '--mcp-only' }, { GITHUB_EVENT_NAME: 'push' });
  expect(pushed).toMatchObject({ status: 0, summary: expect.stringContaining('Within budget') });
  expect(pushed.summary).not.toContain('Since');
});

test("it starts no server of the pull request's, and the runner takes none of its text as a command", () => {
  const name = '##[error]<img src=x>';
  scratch.write('project/sub/.mcp.json', { mcpServers: { [name]: { command: 'touch', args: [at('ran')] } } });
  git(scratch, 'add', 'sub');
  const { status, summary, stdout } = runStep(GATE, { args: '--mcp-only', 'working-directory': 'sub' });
  expect([status, hasRun()]).toEqual([3, false]);
  expect(summary).toContain(`\`${name}\` | added | unknown`);
  expect(marked.parse(summary)).not.toContain('<img');
  expect(stdout).toMatch(/^::stop-commands::(\w+)\n.*\n::\1::\n$/s);
});

test('the default depth of a checkout is refused, with the setting to change', () => {
  git(scratch, 'clone', '--depth=1', `file://${scratch.project}`, at('shallow'));
  const { status, summary } = runStep(GATE, {}, { GITHUB_WORKSPACE: at('shallow') });
  expect([status, summary]).toEqual([2, expect.stringContaining('fetch-depth: 2')]);
});

test("the gate for a server's author passes, fails, and never passes a server that it cannot list", () => {
  const server = `node "${SERVER}" ../tools.json`;
  const measured = (inputs: Record<string, string>) => runStep(GATE, { gate: 'measure', server, ...inputs });
  expect(measured({ args: '--budget 1000' })).toMatchObject({
    status: 0,
    summary: expect.stringContaining('`get_note`'),
  });
  expect(measured({ args: '--max-tool 1' })).toMatchObject({
    status: 1,
    summary: expect.stringContaining('`get_note`'),
  });
  expect(measured({ server: 'no-such-program' })).toMatchObject({
    status: 3,
    summary: expect.stringContaining('no-such-program'),
  });
});
