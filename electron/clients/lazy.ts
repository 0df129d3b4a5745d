import type { Client } from './kit/client.ts';
import { withGateways } from './kit/slim/gateways.ts';

/** `CLIENTS`, for the gateway and the command line, which have no time to load more than one. */
const LAZY_CLIENTS: ReadonlyMap<string, () => Promise<Client>> = new Map([
  ['claude-code', async () => (await import('./claude-code/index.ts')).claudeCode],
  ['opencode', async () => (await import('./opencode/index.ts')).opencode],
  ['codex', async () => (await import('./codex/index.ts')).codex],
  ['grok', async () => (await import('./grok/index.ts')).grok],
  ['gemini', async () => (await import('./gemini/index.ts')).gemini],
  ['cursor', async () => (await import('./cursor/index.ts')).cursor],
  ['vscode', async () => (await import('./vscode/index.ts')).vscode],
  ['claude-desktop', async () => (await import('./claude-desktop/index.ts')).claudeDesktop],
  ['windsurf', async () => (await import('./windsurf/index.ts')).windsurf],
]);

export const CLIENT_IDS: readonly string[] = [...LAZY_CLIENTS.keys()];

export const loadClient = async (id: string): Promise<Client | undefined> =>
  LAZY_CLIENTS.get(id)?.().then(withGateways);
