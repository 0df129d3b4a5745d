import { keysAt } from '../../base/json.ts';
import type { Client } from '../kit/client.ts';
import { demoIn, plainEntries } from '../kit/config/demo.ts';
import { agentPath, locate } from './locations.ts';

export const claudeCode: Client = {
  id: 'claude-code',
  title: 'Claude Code',
  command: 'claude',
  packages: ['@anthropic-ai/claude-code'],
  versions: [{ version: '2.1.358', title: 'Claude Code' }],
  configFiles(site): string[] {
    const { state, userSettings, projectSettings, localSettings, projectServers, managedServers } = locate(site);
    const found = projectServers.filter((file, index) => index === 0 || site.files.exists(file));
    return [state, userSettings, ...found, projectSettings, ...localSettings, managedServers];
  },
  demoConfig: demoIn('.claude.json', (servers) => ({ mcpServers: plainEntries(servers) })),
  reader: async () => (await import('./setup.ts')).read,
  agentPath,
  projectOf: ({ variables }) => variables.CLAUDE_PROJECT_DIR || undefined,
  launcher: async () => (await import('./launcher.ts')).launcher,
  folders: async (site) => keysAt(site.files.json(locate(site).state).value, 'projects'),
  history: async () => (await import('./history.ts')).history,
  lastSession: async (site) => (await import('./last-session.ts')).lastSessionOf(site),
};
