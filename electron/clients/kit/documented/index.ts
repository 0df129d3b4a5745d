import type { Client, Reader, Site } from '../client.ts';
import { siteIn } from '../config/starting.ts';
import type { Description } from './description.ts';

/** A client with a window of its own. Tare never starts it, and knows no release of it. */
export function documentedClient(client: Description): Client {
  const { id, title, types, otherName } = client;
  const ownFiles = (site: Site): ReturnType<Description['files']> =>
    client.files(site).filter((file) => !file.borrowed);
  return {
    id,
    title,
    otherName,
    command: null,
    packages: [],
    versions: [{ version: '', title }],
    configFiles: (site) => ownFiles(site).map(({ file }) => file),
    demoConfig(environment, servers): { file: string; text: string } {
      const site = siteIn(environment, environment.cwd);
      const { file = '', key = '' } = ownFiles(site).findLast(({ scope }) => scope === 'user') ?? {};
      const entries = servers.map(([name, { command, args, env }]) => [
        name,
        { type: types?.stdio, command, args, env },
      ]);
      return { file, text: `${JSON.stringify({ [key]: Object.fromEntries(entries) }, null, 2)}\n` };
    },
    async reader(): Promise<Reader> {
      const { read } = await import('./setup.ts');
      return (site, version) => read(client, site, version);
    },
  };
}
