import fs from 'node:fs';
import path from 'node:path';
import type { Cost, Lab } from './compare.ts';

type Entries = Record<string, { command: string; args: string[] }>;

const entry = (name: string, ...args: string[]): Entries[string] => ({
  command: process.execPath,
  args: [path.resolve('node_modules', '@modelcontextprotocol', `server-${name}`, 'dist', 'index.js'), ...args],
});

export const REFERENCE_SERVERS: Entries = {
  filesystem: entry('filesystem', '.'),
  memory: entry('memory'),
  everything: entry('everything'),
};

/** Sets Claude Code up with these servers, and gives the config's path. */
export const configure = (lab: Lab, mcpServers: Entries): string =>
  lab.write('home/.claude.json', JSON.stringify({ mcpServers }));

/** Tare as on its first run, with no listing, count or compiled code. */
export function coldTare(lab: Lab, args: string[]): Cost {
  fs.rmSync(lab.data, { recursive: true, force: true });
  return lab.tare(args);
}
