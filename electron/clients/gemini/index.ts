import type { Client } from '../kit/client.ts';
import { demoIn, plainEntries } from '../kit/config/demo.ts';
import { locate } from './locations.ts';

export const gemini: Client = {
  id: 'gemini',
  title: 'Gemini CLI',
  command: 'gemini',
  packages: ['@google/gemini-cli'],
  versions: [{ version: '0.72.0', title: 'Gemini CLI' }],
  configFiles(site): string[] {
    const { userSettings, projectSettings, systemSettings } = locate(site);
    return [userSettings, projectSettings, systemSettings];
  },
  demoConfig: demoIn('.gemini/settings.json', (servers) => ({
    // No server would count in the demo's folder, which nobody has trusted.
    security: { folderTrust: { enabled: false } },
    mcpServers: plainEntries(servers),
  })),
  reader: async () => (await import('./setup.ts')).read,
  history: async () => (await import('./history.ts')).history,
  folders: async (site) => (await import('./last-session.ts')).sessionFolders(site),
  lastSession: async (site) => (await import('./last-session.ts')).lastSession(site),
};
