import type { Client, Site } from '../kit/client.ts';
import type { ServerFile } from '../kit/documented/description.ts';
import { documentedClient } from '../kit/documented/index.ts';
import { appDataOf } from '../kit/documented/places.ts';

/** Its newer agent shares these with the Devin CLI, whose earlier releases kept servers in `config.json`. */
const PROJECT_FILES = ['mcp_config.local.json', 'config.local.json', 'mcp_config.json', 'config.json'];

function files({ environment, paths, project }: Site): ServerFile[] {
  const { home, platform } = environment;
  const { join } = paths;
  // Renamed to Devin Desktop, it keeps its file where Linux would, on macOS too.
  const settings = appDataOf(platform === 'darwin' ? { ...environment, platform: 'linux' } : environment);
  const key = 'mcpServers';
  const ofDevin = (scope: ServerFile['scope'], file: string): ServerFile => ({
    scope,
    file,
    key,
    borrowed: true,
    kindred: true,
  });
  return [
    ...PROJECT_FILES.map((name) => ofDevin('project', join(project, '.devin', name))),
    ...[join(settings, 'devin'), join(home, '.codeium', 'windsurf')].map(
      (folder): ServerFile => ({ scope: 'user', file: join(folder, 'mcp_config.json'), key }),
    ),
    ofDevin('user', join(settings, 'devin', 'config.json')),
  ];
}

export const windsurf: Client = documentedClient({
  id: 'windsurf',
  title: 'Windsurf',
  files,
  comments: 'unknown',
  placeholders: ['env:', 'file:'],
  urlKeys: ['serverUrl', 'url'],
  keys: ['disabled', 'disabledTools'],
  startsIn: 'home',
  handshake: { clientInfo: { name: 'windsurf-client', version: '1.0.0' }, capabilities: {} },
  loading: () => ({
    loading: 'eager',
    loadingNote: 'Counted as if Windsurf sent every definition every time.',
  }),
  toolLimit: { most: 100, note: 'Windsurf takes at most 100 at a time.' },
  takesEffect: "Refresh the MCP servers in Windsurf's Cascade panel for this to hold.",
  rulesUnseen: 'Windsurf starts a server once for all projects, so the gateway cannot tell whose hooks apply',
  approvalNote: 'Tare cannot see whether Windsurf asks before a call. Every tool shows as Asks, and may run unasked.',
});
