// `tare run` with the real clients, beside a plain session in the same project.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Turn } from '../../electron/features/verify/job.ts';
import { CLI, type Scratch } from '../support/scratch.ts';
import { type Bench, makeBench, namesIn, tokensOf, withoutCodeMode } from './bench.ts';
import { listingServer } from './configure.ts';
import { binaryOf, type Program } from './harness/programs.ts';
import type { Settings } from './sample.ts';

const CONFIGS = /(?:settings(?:\.local)?\.json|opencode\.json|config\.toml|\.mcp\.json)$/;

const serverOf = (...names: string[]): string[] =>
  listingServer({
    tools: names.map((name) => ({
      name,
      description: `Looks for ${name} in the archive, by any word of its title. `.repeat(12),
      inputSchema: { type: 'object', properties: { words: { type: 'string' } } },
    })),
  });

/** Once the project has a folder `../met`, this server answers only when two sessions have started it. */
const MEET =
  '[ -d ../met ] && mktemp -p ../met >/dev/null && until [ "$(ls ../met | wc -l)" -ge 2 ]; do sleep 0.1; done';
const servers = {
  docs: ['/bin/sh', '-c', `${MEET}; exec "$@"`, 'sh', ...serverOf('find', 'publish', 'purge', 'rename', 'tag')],
  pages: serverOf('click', 'scroll'),
};
const skill = `---\nname: deploy\ndescription: ${'Ships the site to its host. '.repeat(8)}\n---\nShip it.\n`;
const tomlOf = ([command, ...args]: string[]): string =>
  `command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;

/** In each, the config has docs/purge off. */
const openCode = {
  servers,
  serverKeys: withoutCodeMode(servers),
  deny: ['docs_purge'],
  files: { 'project/.opencode/skills/deploy/SKILL.md': skill },
};
const SETUPS = {
  'claude-code': { servers, deny: ['mcp__docs__purge'], files: { 'project/.claude/skills/deploy/SKILL.md': skill } },
  'opencode-1': openCode,
  'opencode-2': openCode,
  codex: {
    session: 'headless',
    model: 'mock-1',
    wire: 'other',
    files: {
      'home/.codex/config.toml': `model = "mock-1"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\n[mcp_servers.docs]\n${tomlOf(servers.docs)}disabled_tools = ["purge"]\n[mcp_servers.pages]\n${tomlOf(servers.pages)}`,
      'project/.agents/skills/deploy/SKILL.md': skill,
    },
  },
} as const;

/** Starts the program through `tare run`, and gives the request and the figures that Tare printed. */
async function throughTare({ scratch, capture }: Bench, program: Program, settings: Settings = {}, own: string[] = []) {
  const said = path.join(scratch.root, 'tare', 'said');
  const words = [process.execPath, CLI, 'run', 'lean', '--counter', 'o200k', ...own, '--', binaryOf(program)];
  const binary = scratch.write(
    'tare/start',
    `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(' ')} "$@" 2>${said}\n`,
  );
  fs.chmodSync(binary, 0o755);
  const turn = await capture({
    ...settings,
    binary,
    keepsPaths: true,
    env: { ...ownFolders(scratch), ...settings.env },
  });
  const output = fs.readFileSync(said, 'utf8');
  const [withIt, without] = (/~([\d,]+) tokens a request, against ([\d,]+)/.exec(output) ?? [output, '', ''])
    .slice(1)
    .map((figure) => Number(figure.replaceAll(',', '')));
  return { turn, output, withIt, without };
}

const ownFolders = ({ env }: Scratch) => ({ TARE_HOME: env.TARE_HOME, TARE_SYSTEM_DIR: env.TARE_SYSTEM_DIR });

const toolsIn = (turn: Turn): string[] =>
  namesIn(turn)
    .flatMap((name) => /(?:docs|pages|extra)_+(\w+)$/.exec(name)?.[1] ?? [])
    .sort();

function expectSize(said: number, turn: Turn, output: string): void {
  expect(Math.abs(said - tokensOf(turn)), `${output}\nThe request took ${tokensOf(turn)}`).toBeLessThanOrEqual(
    0.02 * said,
  );
}

const configsOf = (scratch: Scratch) => Object.entries(scratch.snapshot()).filter(([file]) => CONFIGS.test(file));

test.each(Object.keys(SETUPS))(
  '%s: two sessions at once differ by the profile, and no config changes',
  async (program) => {
    const bench = makeBench(program, SETUPS[program]);
    const { scratch } = bench;
    await bench.tare('profile', 'save', 'lean', '--connect', '--off', 'pages', 'docs/publish', 'deploy');
    const before = configsOf(scratch);
    fs.mkdirSync(path.join(scratch.root, 'met'));

    const [{ turn: lean, output, withIt, without }, plain] = await Promise.all([
      throughTare(bench, program),
      // Two OpenCode processes would race to create one database.
      bench.capture({ keepsPaths: true, env: { OPENCODE_DB: 'plain.db' } }),
    ]);
    expect(toolsIn(plain)).toEqual(['click', 'find', 'publish', 'rename', 'scroll', 'tag']);
    expect(toolsIn(lean)).toEqual(['find', 'rename', 'tag']);
    expect([plain, lean].map(({ text }) => /deploy(?:\/SKILL|:|<)/.test(text))).toEqual([true, false]);
    expectSize(withIt, lean, output);
    expectSize(without, plain, output);
    const saving = tokensOf(plain) - tokensOf(lean);
    expect(Math.abs(without - withIt - saving), `${output}\nIt saved ${saving}`).toBeLessThanOrEqual(
      Math.max(15, 0.02 * saving),
    );
    expect(output).not.toContain('Still on');
    expect(configsOf(scratch)).toEqual(before);
    if (program === 'claude-code') expect(scratch.read('home/.claude.json')).not.toContain('disabledMcpServers');
  },
);

test.each(['claude-code', 'opencode-1', 'codex'])('%s: the profile holds for tools behind Slim', async (program) => {
  const headless = { ...SETUPS[program], session: 'headless', env: { ENABLE_TOOL_SEARCH: 'false' } };
  const bench = makeBench(program, headless);
  await bench.tare('profile', 'save', 'lean', '--connect', '--off', 'docs/publish');
  await bench.tare('slim', 'docs', '--mode', 'group');
  const { turn, output, withIt } = await throughTare(bench, program, { env: headless.env });

  const sent = turn.tools.filter(({ name }) => name.includes('docs'));
  expect(toolsIn(turn)).not.toContain('rename');
  expect(sent.map(({ json }) => json).join()).toContain('rename');
  expect(sent.map(({ json }) => json).join()).not.toMatch(/publish|purge/);
  expectSize(withIt, turn, output);
});

test("Claude Code's own flags are kept, and priced", async () => {
  const bench = makeBench('claude-code', { servers, session: 'headless' });
  const [command, ...args] = serverOf('fetch', 'store');
  const extra = bench.scratch.write('extra.json', {
    mcpServers: { extra: { command, args }, gone: { command, args } },
  });
  const own = { env: { ENABLE_TOOL_SEARCH: 'false' }, permissions: { deny: ['mcp__docs__purge'] } };
  const offs = [
    { name: 'docs', off: ['publish'] },
    { name: 'gone', enabled: false },
    { name: 'extra', off: ['store'] },
  ];
  bench.scratch.write('project/.tare.json', { profiles: { lean: { overlay: true, servers: offs } } });
  const flags = ['--disallowedTools', 'mcp__pages,Workflow', '--settings', JSON.stringify(own), '--mcp-config', extra];
  const { turn, output, withIt } = await throughTare(bench, 'claude-code', { flags, model: 'claude-haiku-4-5' }, [
    '--connect',
  ]);

  expect(toolsIn(turn)).toEqual(['fetch', 'find', 'rename', 'tag']);
  expect(namesIn(turn).filter((name) => /gone|Workflow/.test(name))).toEqual([]);
  expectSize(withIt, turn, output);
});

test("Codex's own -c and --profile are kept, also in a terminal", async () => {
  const { session: _session, ...setup } = SETUPS.codex;
  const bench = makeBench('codex', setup);
  const trust = `[projects."${bench.scratch.project}"]\ntrust_level = "trusted"\n`;
  bench.scratch.write(
    'home/.codex/work.config.toml',
    `[mcp_servers.docs]\ndisabled_tools = ["purge", "tag"]\n${trust}`,
  );
  await bench.tare('profile', 'save', 'lean', '--connect', '--off', 'docs/publish', 'pages/click');
  const flags = ['--profile', 'work', '-c', 'mcp_servers.pages.disabled_tools=["scroll"]'];
  const { turn, output, withIt } = await throughTare(bench, 'codex', { flags });

  expect(toolsIn(turn)).toEqual(['find', 'rename']);
  expectSize(withIt, turn, output);
});
