// What every way of installing Tare must be able to do.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from '@playwright/test';
import type { Scratch } from '../support/scratch.ts';
import { CLAUDE_JSON, claudeServers, LOCAL_SETTINGS, memory } from '../window/app.ts';

/** Gives what it printed, and rejects unless it ends with status 0. */
export type Command = (...args: string[]) => Promise<string>;

export const commandOf =
  (file: string, cwd: string, env: NodeJS.ProcessEnv): Command =>
  (...args) =>
    promisify(execFile)(file, args, { cwd, env, maxBuffer: 2 ** 26 }).then(
      ({ stdout }) => stdout,
      ({ message, stdout }) => Promise.reject(new Error(`${message}\n${stdout}`)),
    );

export const deniedIn = (scratch: Scratch): string[] => JSON.parse(scratch.read(LOCAL_SETTINGS) ?? '').permissions.deny;

export async function expectMainJob(tare: Command, scratch: Scratch): Promise<void> {
  scratch.write(CLAUDE_JSON, claudeServers({ memory }));
  // In an interactive session, the rule would weigh more than this small tool.
  const list = async (...flags: string[]) => JSON.parse(await tare('list', '--json', '--session=headless', ...flags));
  const before = await list('--connect');
  const tool = before.servers[0].tools.find(({ name }: { name: string }) => name === 'read_graph');
  expect(tool.tokens).toBeGreaterThan(0);

  await tare('off', 'memory', 'read_graph');
  expect(deniedIn(scratch)).toEqual(['mcp__memory__read_graph']);
  expect((await list()).totals.loaded).toBeLessThan(before.totals.loaded);
}

export const DEMO = ['list', '--demo', '--json', '--client=claude-code'];

export async function expectDemo(tare: Command): Promise<void> {
  const { servers } = JSON.parse(await tare(...DEMO, '--connect'));
  expect(servers.map(({ state }: { state: string }) => state)).toEqual(['connected', 'connected', 'connected']);
}

/** OpenCode's history is a database, which takes a native module to read. */
export async function expectSqlite(tare: Command, scratch: Scratch): Promise<void> {
  const file = path.join(scratch.home, '.local/share/opencode/opencode.db');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const database = new DatabaseSync(file);
  const now = Date.now();
  database.exec(`
    create table session_v2 as select 's' id, null parent_id, '${scratch.project}' directory, ${now} time_updated;
    create table session_message as
      select 's' session_id, 1 seq, 'user' type, ${now} time_updated, '{"time":{"created":${now}}}' data`);
  database.close();
  expect(await tare('usage', '--client=opencode', '--counter=chars:4', '--json')).toMatch(/"questions": ?1\b/);
}
