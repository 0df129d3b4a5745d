import { keysAt } from '../../base/json.ts';
import type { Client } from '../kit/client.ts';
import { demoIn, plainEntries } from '../kit/config/demo.ts';
import { checkoutOf } from '../kit/config/folders.ts';
import { projectFile, userFile } from './locations.ts';

export const codex: Client = {
  id: 'codex',
  title: 'Codex',
  command: 'codex',
  packages: ['@openai/codex'],
  versions: [{ version: '0.177.3', title: 'Codex' }],
  configFiles(site): string[] {
    const folders = new Set([site.project, checkoutOf(site)?.root ?? site.project]);
    return [userFile(site), ...[...folders].map((folder) => projectFile(site, folder))];
  },
  demoConfig: demoIn('.codex/config.toml', (servers) => ({ mcp_servers: plainEntries(servers) })),
  reader: async () => (await import('./setup.ts')).read,
  launcher: async () => (await import('./launcher.ts')).launcher,
  folders: async (site) => keysAt(site.files.json(userFile(site)).value, 'projects'),
  history: async () => (await import('./history.ts')).history,
  lastSession: async (site) => (await import('./last-session.ts')).lastSession(site),
};
