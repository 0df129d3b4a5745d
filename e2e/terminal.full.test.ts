import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commitAll } from './support/git.ts';
import { CLI, makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';

const ESCAPE = '\u001b';
const TYPABLE = ['read_notes', '検索する', 'a b:c', 'x$(touch ran)', '`touch ran`', `it's "so"`, '*', '~root'];
const NAMES = [...TYPABLE, `${ESCAPE}]0;title\u0007${ESCAPE}[2J`, 'two\nlines', '--trust', 'long_'.repeat(30)];

let scratch: Scratch;
let connecting: string;

async function shell(program: string, args: string[], env: Record<string, string> = {}) {
  const PATH = `${path.join(scratch.root, 'bin')}:${scratch.env.PATH}`;
  const options = { cwd: scratch.project, env: { ...scratch.env, PATH, LANG: 'C.UTF-8', TERM: 'xterm', ...env } };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** `script` gives the command a real terminal. */
const onTerminal = async (command: string, columns: number, env?: Record<string, string>) =>
  (await shell('script', ['-qec', `stty cols ${columns}; ${command}`, '/dev/null'], env)).replaceAll('\r\n', '\n');

beforeAll(async () => {
  scratch = makeScratch();
  const tools = NAMES.map((name, at) => ({
    name,
    description: 'word '.repeat(at * 150),
    inputSchema: { type: 'object' },
  }));
  const server = [process.execPath, path.join(REPOSITORY, 'e2e/support/file-server.js'), scratch.write('t', { tools })];
  const slowly = { command: 'sh', args: ['-c', 'echo >> ../starts; sleep 0.4; exec "$@"', 'sh', ...server] };
  scratch.write('home/.claude.json', { mcpServers: { 'my notes': slowly } });
  scratch.write('project/.claude/skills/zebra/SKILL.md', '---\ndescription: Stripes.\n---\n');
  fs.mkdirSync(path.join(scratch.root, 'bin'));
  fs.symlinkSync(CLI, path.join(scratch.root, 'bin', 'tare'));
  connecting = await onTerminal('tare list --connect --all', 80);
});
afterAll(() => scratch.remove());

test("a terminal gets progress, colour and bars that line up and fit, and none of a server's escapes", () => {
  const [report = '', ...frames] = connecting.split(`\r${ESCAPE}[K`).reverse();
  expect(frames.join()).toContain('Connecting · 0 of 1 done · my notes');
  expect(report).toContain(`${ESCAPE}[32mconnected${ESCAPE}[0m`);
  expect(report.replace(new RegExp(`${ESCAPE}\\[\\d+m`, 'g'), '')).not.toMatch(/[^\P{Cc}\n]/u);

  const lines = stripVTControlCharacters(report)
    .replace(/[検索する]/g, '##')
    .split('\n');
  expect(lines.slice(1).filter((line) => line.length > 80)).toEqual([]);
  const ofTools = lines.slice(
    0,
    lines.findIndex((line) => line.startsWith('Skills · ')),
  );
  const barsAt = ofTools.filter((line) => /^ .*[━╸]/.test(line)).map((line) => line.search(/[━╸]/));
  expect(barsAt.length).toBeGreaterThan(NAMES.length);
  expect(new Set(barsAt).size).toBe(1);
});

test('NO_COLOR keeps the bars and drops the escapes, and a pipe has neither, nor progress', async () => {
  const colourless = await onTerminal('tare list', 80, { NO_COLOR: '1' });
  expect(colourless).toContain('━');
  expect(colourless).not.toContain(ESCAPE);
  const { stdout, stderr } = await tare(scratch, ['list', '--connect'], { TERM: 'xterm', FORCE_COLOR: '1' });
  expect(stderr).toBe('');
  expect(stdout).not.toMatch(/[━╸]|[^\P{Cc}\n]/u);
  expect(stdout).toContain('long_'.repeat(30));
});

test('bash completes commands, flags, choices and names, starts nothing, and runs no name', async () => {
  const starts = scratch.read('starts');
  fs.chmodSync(scratch.write('bin/claude', `#!/bin/sh\necho >> ${scratch.root}/starts\n`), 0o755);
  // What is put in gets read by the shell, as when the line is entered.
  const script = `eval "$(tare completion bash)"; COMP_LINE=$1 COMP_POINT=\${#1}; _tare tare "$2"
    for word in "\${COMPREPLY[@]}"; do eval "printf '%s\\n' $word"; done`;
  const complete = async (line: string, end: string) =>
    (await shell('bash', ['--norc', '-c', script, 'bash', line, end])).split('\n').slice(0, -1);

  expect(await complete('tare si', 'si')).toEqual(['sign-in', 'sign-out']);
  expect(await complete('tare check --mc', '--mc')).toEqual(['--mcp-only']);
  commitAll(scratch);
  expect(await complete('tare check --base ma', 'ma')).toEqual(['master']);
  for (const line of ['tare off --skill z', 'tare fit --keep z']) expect(await complete(line, 'z')).toEqual(['zebra']);
  expect(await complete('tare on --skill z', 'z')).toEqual([]);
  expect(await complete('tare --scope=u', 'u')).toEqual(['user']);
  expect(await complete('tare --client claude-code off m', 'm')).toEqual(['my notes']);
  expect(await complete('tare off my\\ notes ', '')).toEqual([...TYPABLE, 'long_'.repeat(30)]);
  expect(await complete('tare off "my notes" "x', 'x')).toEqual([]);
  expect(scratch.read('project/ran')).toBeNull();
  expect(scratch.read('starts')).toBe(starts);
});

test('on a terminal, usage gives one line to all that had no call, and --all a line to each', async () => {
  const short = await onTerminal('tare usage', 200, { NO_COLOR: '1' });
  expect(short).toMatch(/^Skills\n {2}use unknown \(\d+\): zebra, .* more$/m);
  expect(await onTerminal('tare usage --all', 200, { NO_COLOR: '1' })).toMatch(/^ {2}zebra +use unknown$/m);
});
