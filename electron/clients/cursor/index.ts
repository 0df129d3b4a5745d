import type { Client } from '../kit/client.ts';
import type { ServerFile } from '../kit/documented/description.ts';
import { documentedClient } from '../kit/documented/index.ts';
import { EDITOR_PLACEHOLDERS } from '../kit/documented/variables.ts';
import { approvals } from './approvals.ts';

const NAMES_LIMIT = 60;

export const cursor: Client = documentedClient({
  id: 'cursor',
  title: 'Cursor',
  files({ environment: { home }, project, paths }): ServerFile[] {
    const { join } = paths;
    return [
      { scope: 'project', file: join(project, '.cursor', 'mcp.json'), key: 'mcpServers' },
      { scope: 'user', file: join(home, '.cursor', 'mcp.json'), key: 'mcpServers' },
    ];
  },
  comments: 'unknown',
  placeholders: ['env:', ...EDITOR_PLACEHOLDERS],
  urlKeys: ['url'],
  types: { stdio: 'stdio', sse: 'sse' },
  keys: ['envFile'],
  signInKeys: [
    { setting: 'clientId', key: 'auth.CLIENT_ID' },
    { setting: 'clientSecret', key: 'auth.CLIENT_SECRET' },
    { setting: 'scopes', key: 'auth.scopes', form: 'list' },
  ],
  redirectUri: 'http://localhost:8787/callback',
  startsIn: 'project',
  handshake: {
    clientInfo: { name: 'cursor-vscode', version: '1.0.0' },
    capabilities: { roots: {}, elicitation: {} },
  },
  dropped: ({ server, name }) =>
    `${server}${name}`.length >= NAMES_LIMIT
      ? `Cursor is reported to drop a tool whose name and server's name come to ${NAMES_LIMIT} characters; shorten the server's`
      : undefined,
  loading: () => ({
    loading: 'names',
    loadingNote: "Cursor says that it sends tools' names, and looks a definition up when it is needed.",
  }),
  toolLimit: {
    most: 40,
    note: 'Earlier releases of Cursor were reported to take only 40. Whether yours has a limit is not known.',
  },
  takesEffect: 'Restart Cursor for this to hold.',
  approvals,
  approvalNote:
    'Tare cannot see what you switched or approved inside Cursor. A tool shows as Runs where permissions.json allows it, else as Asks.',
});
