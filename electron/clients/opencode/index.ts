import type { Client } from '../kit/client.ts';
import { demoIn } from '../kit/config/demo.ts';
import { agentPath, globalFolder, locate } from './locations.ts';

export const opencode: Client = {
  id: 'opencode',
  title: 'OpenCode',
  command: 'opencode',
  packages: ['opencode-ai', '@opencode/cli'],
  versions: [
    { version: '1.19.5', title: 'OpenCode 1' },
    { version: '2.2.5', title: 'OpenCode 2' },
  ],
  configFiles(site): string[] {
    const { join } = site.paths;
    const usual = [globalFolder(site, 2), site.project].map((folder) => join(folder, 'opencode.json'));
    const others = [...locate(site, 1), ...locate(site, 2)].filter(
      ({ scope, file }) => scope !== 'environment' && site.files.exists(file),
    );
    return [...new Set([...usual, ...others.map(({ file }) => file)])];
  },
  demoConfig: demoIn('.config/opencode/opencode.json', (servers) => ({
    model: 'openai/gpt-4o',
    mcp: Object.fromEntries(
      servers.map(([name, { command, args, env }]) => [
        name,
        { type: 'local', command: [command, ...args], environment: env },
      ]),
    ),
  })),
  reader: async () => (await import('./setup.ts')).read,
  agentPath,
  launcher: async () => (await import('./launcher.ts')).launcher,
  history: async () => (await import('./history.ts')).history,
  folders: async (site) => (await import('./last-session.ts')).sessionFolders(site),
  lastSession: async (site) => (await import('./last-session.ts')).lastSession(site),
};
