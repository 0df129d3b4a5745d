import path from 'node:path';
import { stringify } from 'smol-toml';
import { REPOSITORY, type Scratch } from './scratch.ts';
import type { Program } from './workbench.ts';

export const LATE_SERVER = [process.execPath, path.join(REPOSITORY, 'e2e', 'support', 'late-server.js')];

/** Writes the user's config of any client, with one server named `docs`: a URL, or a command line. */
export function writeServer(scratch: Scratch, program: Program, target: string | string[], keys: object = {}): string {
  const isRemote = typeof target === 'string';
  if (program.startsWith('opencode')) {
    const entry = isRemote ? { type: 'remote', url: target } : { type: 'local', command: target };
    return scratch.write('home/.config/opencode/opencode.json', { mcp: { docs: { ...entry, ...keys } } });
  }
  const entry = isRemote ? { url: target } : { command: target[0], args: target.slice(1) };
  if (program === 'codex' || program === 'grok')
    return scratch.write(`home/.${program}/config.toml`, stringify({ mcp_servers: { docs: { ...entry, ...keys } } }));
  const mcpServers = { docs: { ...(isRemote && { type: 'http' }), ...entry, ...keys } };
  if (program === 'claude-code') return scratch.write('home/.claude.json', { mcpServers });
  const security = { folderTrust: { enabled: false }, auth: { selectedType: 'gemini-api-key' } };
  return scratch.write('home/.gemini/settings.json', { security, mcpServers });
}
