// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax
// A server that is copied from any client starts in each other one, with the same variables, tools and questions.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { lookUps } from '../../electron/clients/codex/verify-copy.ts';
import { searchesFor } from '../../electron/clients/grok/verify-copy.ts';
import type { Call } from '../../electron/clients/kit/verify/answers.ts';
import type { Change } from '../../shared/changes/change.ts';
import { copyOf } from '../../shared/changes/entry.ts';
import { makeScratch, type Scratch } from '../support/scratch.ts';
import { off, PROGRAMS, type Program, Workbench } from '../support/workbench.ts';
import { namesIn } from './bench.ts';
import { captureIn } from './sample.ts';

const ALL = Object.keys(PROGRAMS) as Program[];
const TOOLS = ['find', 'edit', 'erase'];
const variables = { MY_KEY: 'from-env' };
const WITNESS = fileURLToPath(new URL('witness-server.js', import.meta.url));
const HOMES = {
  'claude-code': ['.claude', '.claude.json'],
  codex: ['.codex'],
  grok: ['.grok'],
  gemini: ['.gemini'],
  opencode: ['.config/opencode'],
};

const nameOf = (program: Program): string => `from${program.replace('-', '')}`;
const set = (server: string, name: string, autonomy: 'runs' | 'asks'): Change => ({
  kind: 'autonomy',
  server,
  name,
  autonomy,
});

/** Copies a server that notes its variables, and takes the source's files away, since Grok would read Claude Code's. */
async function copy(scratch: Scratch, from: Program, to: Workbench, env: Record<string, string>): Promise<string[]> {
  const name = nameOf(from);
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  const noting = `require('fs').writeFileSync('${scratch.root}/${name}.json', JSON.stringify(process.env))`;
  const args = ['--require', scratch.write(`${name}.cjs`, noting), WITNESS, `${scratch.root}/ran`, name, '1', ...TOOLS];
  const spec = { transport: 'stdio', command: process.execPath, args, env: Object.entries(env) } as const;
  const source = new Workbench(scratch, from, { variables });
  await source.apply([
    { kind: 'entry', action: 'add', name, scope: 'user', spec, settings: { startMs: 90_000, callMs: 90_000 } },
  ]);
  await source.listed(TOOLS);
  const switches = [set(name, 'find', 'runs'), set(name, 'edit', 'asks'), off(name, 'erase')];
  expect((await source.apply(switches, 'user', ['loosen'])).refusals).toEqual([]);

  const inventory = await source.inventory();
  const server = inventory.servers.find((one) => one.name === name);
  const { refusals } = await to.apply([copyOf(inventory, server, 'user')]);
  for (const file of HOMES[PROGRAMS[from].client])
    fs.rmSync(path.join(scratch.home, file), { recursive: true, force: true });
  return refusals.map(({ message }) => message);
}

/** Codex and Grok have to be asked for their tools. */
function callsFor(program: Program, servers: string[]): Call[] {
  const tools = servers.flatMap((server) => TOOLS.map((tool) => ({ wireName: `${server}__${tool}` })));
  if (program === 'codex') return lookUps('code', servers);
  return program === 'grok' ? searchesFor(tools) : [];
}

test.each(ALL)('%s starts the servers that are copied from every other client', async (program) => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  // Codex's terminal interface sends nothing until its question about the folder is answered.
  if (program === 'codex')
    scratch.write(
      'home/.codex/config.toml',
      stringify({ projects: { [scratch.project]: { trust_level: 'trusted' } } }),
    );
  const target = new Workbench(scratch, program, { variables });
  const given = new Map<string, object>();
  // The two lines of OpenCode share their files.
  for (const from of ALL.filter((other) => PROGRAMS[other].client !== PROGRAMS[program].client)) {
    // Gemini CLI has no way to write a dollar sign before a word.
    const price = from === 'gemini' || program === 'gemini' ? '5 $' : 'US$five';
    const plain = { MY_KEY: '$MY_KEY', PRICE: price };
    const renaming = { ...plain, API_TOKEN: 'x-${MY_KEY}' };
    if (program === 'codex')
      expect(await copy(scratch, from, target, renaming)).toEqual([expect.stringContaining('under its own name')]);
    const renames = from !== 'codex' && program !== 'codex';
    expect(await copy(scratch, from, target, renames ? renaming : plain)).toEqual([]);
    given.set(nameOf(from), { ...variables, PRICE: price, ...(renames && { API_TOKEN: 'x-from-env' }) });
  }

  const servers = [...given.keys()];
  const sent = await captureIn(scratch, program, { env: variables, calls: callsFor(program, servers) });
  const offered = [...namesIn(sent), ...(sent.results ?? [])].join('\n');
  await target.listed(TOOLS);
  for (const [server, env] of given) {
    expect(JSON.parse(scratch.read(`${server}.json`) ?? 'null'), server).toMatchObject(env);
    expect(
      TOOLS.filter((tool) => new RegExp(`${server}[_.]+${tool}`).test(offered)),
      server,
    ).toEqual(['find', 'edit']);
    // A real call would wait for a person.
    expect((await target.tool(server, 'edit'))?.autonomy).toBe('asks');
  }
});
