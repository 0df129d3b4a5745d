import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { WITH_TYPESCRIPT } from '../../electron/mcp/fixtures/connecting.ts';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** The Node programs that tests start again and again. From one file, each starts in a fraction of the time. */
export const SOURCES = {
  'server-everything': 'node_modules/@modelcontextprotocol/server-everything/dist/index.js',
  'server-filesystem': 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
  'server-memory': 'node_modules/@modelcontextprotocol/server-memory/dist/index.js',
  'modern-server': 'electron/mcp/fixtures/modern-server.ts',
  'unruly-server': 'electron/mcp/fixtures/unruly-server.ts',
  player: 'e2e/clients/harness/inside.ts',
  recorder: 'e2e/usage/inside.ts',
};

/** They run real clients, so the quick tier has no use for them. */
export const FULL_ONLY: readonly string[] = ['player', 'recorder'];

/** A tier's run bundles them afresh, and names their folder in this variable. Any other run starts the sources. */
export const PREBUILT_VARIABLE = 'TARE_TEST_PREBUILT';

/** The arguments with which Node starts one. */
export function nodeArgumentsOf(name: keyof typeof SOURCES): string[] {
  const folder = process.env[PREBUILT_VARIABLE];
  if (folder) return [path.join(folder, `${name}.mjs`)];
  const source = path.join(REPOSITORY, SOURCES[name]);
  return source.endsWith('.ts') ? [...WITH_TYPESCRIPT, source] : [source];
}
