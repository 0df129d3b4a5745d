import type { Client } from '../kit/client.ts';
import type { ServerFile } from '../kit/documented/description.ts';
import { documentedClient } from '../kit/documented/index.ts';
import { EDITOR_PLACEHOLDERS } from '../kit/documented/variables.ts';
import { sanitise } from '../kit/rules/names.ts';
import { approvals } from './approvals.ts';
import { loading, MODELS } from './loading.ts';
import { locate } from './locations.ts';

const LONGEST_SERVER = 13;
const LONGEST_NAME = 64;

export const vscode: Client = documentedClient({
  id: 'vscode',
  title: 'VS Code',
  files(site): ServerFile[] {
    const { join } = site.paths;
    const { profile, copilot } = locate(site);
    return [
      { scope: 'project', file: join(site.project, '.vscode', 'mcp.json'), key: 'servers' },
      { scope: 'project', file: join(site.project, '.mcp.json'), key: 'mcpServers', borrowed: true },
      { scope: 'user', file: join(profile, 'mcp.json'), key: 'servers' },
      { scope: 'user', file: join(copilot, 'mcp-config.json'), key: 'mcpServers', borrowed: true },
    ];
  },
  comments: 'allowed',
  placeholders: ['env:', 'input:', 'config:', 'command:', 'workspaceFolder:', ...EDITOR_PLACEHOLDERS],
  urlKeys: ['url'],
  types: { stdio: 'stdio', http: 'http', sse: 'sse' },
  keys: ['cwd', 'envFile'],
  signInKeys: [{ setting: 'clientId', key: 'oauth.clientId' }],
  redirectUri: 'http://127.0.0.1:33418/',
  startsIn: 'project',
  expandsHome: true,
  appendsPath: true,
  handshake: {
    clientInfo: { name: 'Visual Studio Code', version: '1.0.0' },
    capabilities: { roots: { listChanged: true }, sampling: {}, elicitation: {} },
  },
  wireName: ({ server, name }) =>
    sanitise(`mcp_${server?.toLowerCase().slice(0, LONGEST_SERVER)}_${name}`).slice(0, LONGEST_NAME),
  models: MODELS,
  loading,
  listsWireNames: true,
  toolLimit: {
    most: 128,
    note: 'VS Code takes at most 128 in a request, its own tools included, unless virtual tools are on.',
  },
  takesEffect: 'Restart the server in VS Code for this to hold. It may ask you to trust the changed entry.',
  approvals,
  approvalNote:
    'Tare cannot see what you switched or approved inside VS Code. A tool shows as Runs where it only reads, its server has a sandbox or your settings approve all, else as Asks.',
});
