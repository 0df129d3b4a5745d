import { fileURLToPath } from 'node:url';
import { entryOf, type Scratch } from '../support/scratch.ts';
import type { Program } from './harness/programs.ts';

export interface Configuration {
  /** Each server's command line, by name. */
  servers?: Record<string, string[]>;
  /** More keys for a server's entry, by its name. */
  serverKeys?: Record<string, object>;
  /** Names to deny, as the client's rules spell them. */
  deny?: string[];
  /** For any other client: its config files, by their paths in the scratch folder. */
  files?: Record<string, string | object>;
}

/** Writes the user's own config files for a program. */
export function configure(scratch: Scratch, program: Program, configuration: Configuration): void {
  const { servers = {}, serverKeys = {}, deny = [] } = configuration;
  const entries = (format: (argv: string[]) => object): object =>
    Object.fromEntries(Object.entries(servers).map(([name, argv]) => [name, { ...format(argv), ...serverKeys[name] }]));

  if (program === 'claude-code') {
    scratch.write('home/.claude.json', { mcpServers: entries(entryOf) });
    scratch.write('home/.claude/settings.json', deny.length > 0 ? { permissions: { deny } } : {});
  } else if (program.startsWith('opencode')) {
    scratch.write('home/.config/opencode/opencode.json', {
      $schema: 'https://opencode.ai/config.json',
      mcp: entries((command) => ({ type: 'local', command })),
      ...(deny.length > 0 && { permission: Object.fromEntries(deny.map((name) => [name, 'deny'])) }),
    });
  }
  for (const [file, contents] of Object.entries(configuration.files ?? {})) scratch.write(file, contents);
}

/** The command line of a server for what the reference servers do not show. */
export function listingServer(listing: {
  tools: object[];
  secondPage?: object[];
  resources?: object[];
  instructions?: string;
}): string[] {
  const script = fileURLToPath(new URL('listing-server.js', import.meta.url));
  return [process.execPath, script, JSON.stringify(listing)];
}
