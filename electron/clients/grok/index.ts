import type { Client } from '../kit/client.ts';
import { demoIn, plainEntries } from '../kit/config/demo.ts';
import { locate } from './locations.ts';

export const grok: Client = {
  id: 'grok',
  title: 'Grok Build',
  command: 'grok',
  packages: ['@xai-official/grok'],
  versions: [{ version: '1.0.41', title: 'Grok Build' }],
  /** Not the files of Claude Code and Cursor, which Grok reads too: they do not show that anyone uses it. */
  configFiles(site): string[] {
    const { user, project } = locate(site);
    return [user, ...project.filter((file, index) => index === 0 || site.files.exists(file))];
  },
  demoConfig: demoIn('.grok/config.toml', (servers) => ({ mcp_servers: plainEntries(servers) })),
  reader: async () => (await import('./setup.ts')).read,
  folders: async (site) => (await import('./last-session.ts')).sessionFolders(site),
  lastSession: async (site) => (await import('./last-session.ts')).lastSession(site),
};
