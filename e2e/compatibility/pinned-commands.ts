import { expect } from 'vitest';
import { configure, listingServer } from '../clients/configure.ts';
import { scratchForTest } from '../gateway/peer.ts';
import { type Scratch, tare } from '../support/scratch.ts';
import { flagsFor, plainTool } from '../support/workbench.ts';
import pinnedKeys from './json-keys.json' with { type: 'json' };
import { keyPaths } from './key-paths.ts';

export const serverOf = (...names: string[]): string[] =>
  listingServer({ tools: names.map((name) => ({ ...plainTool(name), description: 'Notes' })), instructions: 'Short.' });
export const NOTES = serverOf('get_note', 'list_notes', 'add_note', 'delete_note');

type Pin = keyof typeof pinnedKeys;

/** Runs a command line with --json, and holds its status, and with `pins` its keys and types, to what was released. */
type Command = (line: string | string[], status: number, ...pins: Pin[]) => Promise<void>;

export const commandsIn =
  (scratch: Scratch): Command =>
  async (line, status, ...pins): Promise<void> => {
    const args = typeof line === 'string' ? line.split(' ') : line;
    const run = await tare(scratch, ['--json', '--counter=chars:4', ...flagsFor('claude-code'), ...args]);
    expect(run.status, `${line}\n${run.stderr}`).toBe(status);
    const found = new Set(keyPaths(JSON.parse(run.stdout)));
    const missing = pins.flatMap((pin) => pinnedKeys[pin]).filter((key) => !found.has(key));
    expect.soft(missing, `${line}`).toEqual([]);
  };

export function withNotes(more: Record<string, string[]> = {}): { scratch: Scratch; run: Command } {
  const scratch = scratchForTest();
  configure(scratch, 'claude-code', { servers: { notes: NOTES, ...more }, deny: ['mcp__notes__delete_note'] });
  return { scratch, run: commandsIn(scratch) };
}
