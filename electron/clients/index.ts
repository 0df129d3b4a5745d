import { claudeCode } from './claude-code/index.ts';
import { claudeDesktop } from './claude-desktop/index.ts';
import { codex } from './codex/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import { grok } from './grok/index.ts';
import type { Client } from './kit/client.ts';
import { opencode } from './opencode/index.ts';
import { vscode } from './vscode/index.ts';
import { windsurf } from './windsurf/index.ts';

export const CLIENTS: readonly Client[] = [
  claudeCode,
  opencode,
  codex,
  grok,
  gemini,
  cursor,
  vscode,
  claudeDesktop,
  windsurf,
].map((client) => ({
  ...client,
  reader: async () => (await import('./kit/slim/gateways.ts')).withGateways(client.id, await client.reader()),
}));

export const CLIENT_IDS: readonly string[] = CLIENTS.map(({ id }) => id);

/** The commands that `tare run` starts. */
export const RUNNABLE: readonly string[] = CLIENTS.flatMap(({ command, launcher }) => (launcher && command) || []);

export const findClient = (id: string): Client | undefined => CLIENTS.find((client) => client.id === id);
