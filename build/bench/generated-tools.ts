import fs from 'node:fs';
import path from 'node:path';
import { environmentOf } from '../../electron/base/environment.ts';
import { targetOf } from '../../electron/engine/read/target.ts';
import type { StdioLaunch } from '../../electron/mcp/protocol/listing.ts';
import type { Lab } from './compare.ts';

export const FILE_SERVER = path.resolve('e2e', 'support', 'file-server.js');
export const VERBS = ['get', 'list', 'create', 'update', 'delete', 'run', 'search', 'send'];

/** Tools of about 300 tokens, in the words of a real server's manual. No two share a text. */
export function toolsOf(count: number): { name: string }[] {
  const docs = path.resolve('node_modules', '@modelcontextprotocol', 'server-everything', 'dist', 'docs');
  const manual = fs.readdirSync(docs).map((name) => fs.readFileSync(path.join(docs, name), 'utf8'));
  const words = manual.join(' ').match(/[A-Za-z]{2,}/g) ?? [];
  let seed = 1;
  const below = (limit: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const times = <Item>(least: number, most: number, make: () => Item): Item[] =>
    Array.from({ length: least + below(most - least + 1) }, make);
  const word = (): string => words[below(words.length)] ?? '';
  const sentence = (): string => `${times(6, 16, word).join(' ')}.`;
  const schemaOf = (depth: number): object => {
    const kind = depth === 0 ? 0 : 1 + below(depth === 1 ? 12 : 10);
    if (kind === 1) return { type: 'integer', minimum: 1, maximum: below(1000) + 1, description: sentence() };
    if (kind === 2) return { type: 'string', enum: [...new Set(times(2, 6, word))], description: sentence() };
    if (kind === 11) return { type: 'array', items: schemaOf(depth + 1), description: sentence() };
    if (kind > 2 && kind < 11) return { type: kind === 3 ? 'boolean' : 'string', description: sentence() };
    const properties = Object.fromEntries(times(2, 10, () => [`${word()}_${word()}`, schemaOf(depth + 1)]));
    return { type: 'object', properties, required: Object.keys(properties).slice(0, 2) };
  };
  return Array.from({ length: count }, (_, index) => ({
    name: `${VERBS[below(VERBS.length)]}_${word().toLowerCase()}_${index}`,
    description: times(1, 6, sentence).join(' '),
    inputSchema: schemaOf(0),
  }));
}

/** Gives a client servers that list these tools, in its user's config. */
export function configureListing(lab: Lab, id: string, servers: Record<string, object[]>): void {
  const launches = Object.entries(servers).map(([name, tools]): [string, StdioLaunch] => {
    const listing = lab.write(`${name}.json`, JSON.stringify({ tools }));
    return [
      name,
      { transport: 'stdio', command: process.execPath, args: [FILE_SERVER, listing], env: {}, cwd: lab.project },
    ];
  });
  const environment = environmentOf({
    home: lab.home,
    cwd: lab.project,
    variables: lab.env,
    platform: process.platform,
  });
  const { file, text } = targetOf(environment, lab.project, id, { startsNothing: true }).client.demoConfig(
    environment,
    launches,
  );
  lab.write(file, text);
}
