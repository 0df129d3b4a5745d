// Tare's own settings.json, once damaged, stops only what needs it and is never written over.
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createSession } from '../electron/desktop/session/session.ts';
import type { View } from '../shared/ipc.ts';
import { makeScratch, REPOSITORY, type Scratch, tare } from './support/scratch.ts';
import { flagsFor, PROGRAMS, plainTool, Workbench } from './support/workbench.ts';

const SETTINGS = 'tare/settings.json';
const DAMAGED = '{"version": 1, "preferences": {"/shop": {"budget": {"lim';
const FLAGS = [...flagsFor('claude-code'), '--counter=chars:4'];

let scratch: Scratch;
let [file, server] = ['', ['']];
beforeEach(async () => {
  scratch = makeScratch();
  const args = [
    path.join(REPOSITORY, 'e2e/support/file-server.js'),
    scratch.write('tools.json', { tools: [plainTool('light')] }),
  ];
  server = [process.execPath, ...args];
  scratch.write('home/.claude.json', { mcpServers: { s: { command: process.execPath, args } } });
  await new Workbench(scratch, 'claude-code').listed(['light']);
  file = scratch.write(SETTINGS, DAMAGED);
});
afterEach(() => scratch.remove());

test('what does not need the file works', async () => {
  for (const args of [
    ['--help'],
    ['--version'],
    ['measure', '--counter=chars:4', '--', ...server],
    ['check', '--budget=100000', ...FLAGS],
    ['off', 's', 'light', ...FLAGS],
    ['undo'],
  ])
    expect(await tare(scratch, args), args[0]).toMatchObject({ status: 0 });
  expect((await tare(scratch, ['complete-words', 'zsh', '--', 'tare', 'off', 's', ''])).stdout).toContain('light');
  expect(scratch.read(SETTINGS)).toBe(DAMAGED);
});

test('what needs it says so in one sentence, and check does not pass on a budget that may be there', async () => {
  const sentence = `${file} is damaged (it is not whole JSON): mend it, or move it away`;
  for (const args of [['list'], ['check'], ['fit', '--budget=100000'], ['only', 's', '--read-only']])
    expect(await tare(scratch, [...args, ...FLAGS]), args[0]).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(sentence),
    });
  // The file says which of several clients is meant.
  scratch.write('home/.codex/config.toml', '[mcp_servers.s]\ncommand = "run"\n');
  expect(await tare(scratch, ['off', 's'])).toMatchObject({ status: 2, stderr: expect.stringContaining(sentence) });
  expect(scratch.read(SETTINGS)).toBe(DAMAGED);
});

test('the window says so, and goes on by itself once the file is mended', async () => {
  const views: View[] = [];
  const choices = { ...PROGRAMS['claude-code'], counter: 'chars:4' };
  const session = createSession(scratch.environment, choices, (view) => views.push(view));
  try {
    expect((await session.getView()).error).toContain(`${file} is damaged`);
    await expect(session.choose({ client: 'codex' })).rejects.toThrow('is damaged');
    expect(scratch.read(SETTINGS)).toBe(DAMAGED);
    scratch.write(SETTINGS, { version: 1, recentProjects: [], connectAtLaunch: false, picks: {}, rows: {} });
    await vi.waitFor(() => expect(views.at(-1)?.error).toBeNull(), 20_000);
  } finally {
    await session.close();
  }
});
