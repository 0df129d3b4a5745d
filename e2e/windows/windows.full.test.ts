// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the clients' own placeholders.
// The command line on the real Windows build of Node, under Wine. The tests share one Windows, which is slow to make.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { REPOSITORY, type Run } from '../support/scratch.ts';
import { lacking } from './programs.ts';
import { CLI, HOME, helper, type Job, NPM, onZ, Wine } from './wine.ts';

const PROJECT = `${HOME}\\Mis proyectos\\año`;
const STATE = `${HOME}\\.claude.json`;
const SETTINGS = `${PROJECT}\\.claude\\settings.local.json`;
const ORIGINAL = '{\r\n\t"permissions": { "allow": ["Bash(ls:*)"] }\r\n}';
const LAUNCHER = `${HOME}\\.local\\libexec\\tare\\tare.cmd`;
const CLAUDE = ['--client=claude-code', '--client-version=2.1.358'];
const MEMORY = onZ(path.join(REPOSITORY, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js'));
const NOTES = { command: 'notes', args: ['two words'], env: { MEMORY_FILE_PATH: `${HOME}\\graph.jsonl` } };

const missing = lacking();
if (missing.length > 0) {
  const cause = `The Windows tests cannot run, for want of ${missing.join(' and ')}.`;
  if (process.env.CI) throw new Error(cause);
  console.warn(cause);
}

describe.skipIf(missing.length > 0)('under Wine', () => {
  let wine: Wine;
  const node = (args: string[], job: Partial<Job> = {}): Promise<Run> =>
    wine.run({ command: 'node', args, cwd: PROJECT, ...job });

  async function tare(args: string[], job: Partial<Job> = {}): Promise<string> {
    const { status, stdout, stderr } = await node([CLI, ...args], job);
    expect(status, stderr + stdout.slice(0, 1500)).toBe(0);
    return stdout;
  }
  const servers = async (args: string[], job?: Partial<Job>) =>
    JSON.parse(await tare(['list', '--json', ...args], job)).servers;

  /** A command as npm installs one: a batch file that starts Node. */
  function install(name: string, script: string): void {
    wine.write(`${NPM}\\${name}.cmd`, `@node "%~dp0${name}.mjs" %*\r\n`);
    wine.write(`${NPM}\\${name}.mjs`, `import fs from 'node:fs';\n${script}\n`);
  }

  beforeAll(async () => {
    wine = new Wine();
    await wine.start();
    const onExit = `fs.writeFileSync(process.env.USERPROFILE + '/ended', JSON.stringify(process.argv.slice(2)))`;
    install('notes', `process.on('exit', () => ${onExit});\nawait import(${JSON.stringify(`file:///${MEMORY}`)});`);
  });
  afterAll(() => wine.stop());
  beforeEach(() => {
    wine.write(`${PROJECT}\\.git\\HEAD`, 'ref: refs/heads/main\n');
    wine.write(SETTINGS, ORIGINAL);
    wine.write(STATE, { mcpServers: { notes: NOTES } });
  });
  afterEach(() => expect.poll(() => wine.running(), { timeout: 10_000 }).toEqual([]));

  test("a server is listed through its batch file, never the project's, and ends as its input does", async () => {
    for (const name of ['notes', 'taskkill']) wine.write(`${PROJECT}\\${name}.cmd`, '@echo x> planted\r\n');
    const [notes] = await servers(['--connect', ...CLAUDE]);
    expect(notes.tools).toHaveLength(9);
    expect([wine.read(`${HOME}\\ended`), wine.read(`${PROJECT}\\planted`)]).toEqual(['["two words"]', null]);
    for (const name of ['notes', 'taskkill']) fs.rmSync(wine.at(`${PROJECT}\\${name}.cmd`));
  });

  test('a server that neither answers nor heeds the end of its input is ended', async () => {
    wine.write(STATE, { mcpServers: { mute: { command: 'node', args: ['-e', 'setInterval(() => {}, 999)'] } } });
    const listing = node([CLI, 'list', '--connect', '--timeout=2', ...CLAUDE]);
    await expect.poll(() => wine.running().join('\n'), { timeout: 60_000 }).toContain('setInterval');
    expect((await listing).stdout).toMatch(/mute.*2 s/s);
  });

  test('a switch waits for a file that is held open, and undo gives its bytes back', async () => {
    const off = (appended: string) =>
      node([helper('holder.js'), SETTINGS, appended, CLI, 'off', 'notes', 'read_graph', ...CLAUDE]);
    await tare(['list', '--connect', ...CLAUDE]);
    expect(await off('')).toMatchObject({ status: 0, stderr: '' });
    expect(JSON.parse(wine.read(SETTINGS) ?? '').permissions.deny).toEqual(['mcp__notes__read_graph']);
    await tare(['undo']);
    expect(wine.read(SETTINGS)).toBe(ORIGINAL);

    // What the holder wrote meanwhile is kept.
    expect(await off('\r\n\r\n')).toMatchObject({ status: 0 });
    expect(wine.read(SETTINGS)).toMatch(/read_graph.*\}\r\n\r\n$/s);
    expect(fs.readdirSync(wine.at(`${PROJECT}\\.claude`))).toEqual(['settings.local.json']);
  });

  test('a client reaches a slimmed server through the launcher', async () => {
    const before = wine.read(STATE);
    await tare(['slim', 'notes', '--mode=brief', ...CLAUDE]);
    const entry = JSON.parse(wine.read(STATE) ?? '').mcpServers.notes;
    expect(entry.command).toBe(LAUNCHER);
    const entities = [{ name: 'Begoña', entityType: 'person', observations: [] }];
    const call = { name: 'create_entities', arguments: { entities } };
    const { stdout, stderr } = await node([helper('session.js'), JSON.stringify({ entry, call })]);
    expect(JSON.parse(stdout).names, stderr).toContain('describe_tool');
    expect(wine.read(`${HOME}\\graph.jsonl`)).toContain('Begoña');
    await tare(['undo']);
    expect(wine.read(STATE)).toBe(before);
  });

  test('tare run starts a batch file with the profile, and ends with its status', async () => {
    const settings = `JSON.parse(fs.readFileSync(process.argv[process.argv.indexOf('--settings') + 1]))`;
    install(
      'claude',
      `if (process.argv[2] === '--version') console.log('2.1.358');
      else console.log(JSON.stringify([process.argv.includes('un año & más'), ${settings}])), process.exit(7);`,
    );
    const lean = { overlay: true, servers: [{ name: 'notes', off: ['read_graph'] }] };
    wine.write(`${PROJECT}\\.tare.json`, { profiles: { lean } });
    const { status, stdout, stderr } = await node([CLI, 'run', 'lean', '--', 'claude', 'un año & más']);
    expect(status, stderr).toBe(7);
    expect(JSON.parse(stdout)).toEqual([true, { permissions: { deny: ['mcp__notes__read_graph'] } }]);
    expect(fs.readdirSync(wine.at(`${HOME}\\AppData\\Local\\Tare\\sessions`))).toEqual([]);
  });

  test("the hook's command runs in PowerShell and in cmd, and succeeds once Tare has gone", async () => {
    await tare(['hook', 'install', '--client=claude-code']);
    const { command } = JSON.parse(wine.read(`${HOME}\\.claude\\settings.json`) ?? '').hooks.SessionStart[0].hooks[0];
    // As Gemini CLI starts a hook, and as Codex does where it knows no shell.
    const checked = `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`;
    const powershell = { command: 'powershell', args: ['-NoProfile', '-NonInteractive', '-Command', checked] };
    const cmd = { command: 'cmd', args: ['/C', `"${command}"`], windowsVerbatimArguments: true };
    const startSession = (shell: Job) => wine.run({ ...shell, cwd: PROJECT, input: '{"source":"startup"}' });

    await tare(['hook', 'run', '--client=claude-code']);
    for (const [name, shell] of Object.entries({ añil: powershell, ocre: cmd })) {
      wine.write(STATE, { mcpServers: { notes: NOTES, [name]: { command: name } } });
      const { status, stdout, stderr } = await startSession(shell);
      expect([status, stderr]).toEqual([0, '']);
      expect(JSON.parse(stdout).systemMessage).toContain(`the server ${name} is new`);
    }
    fs.rmSync(wine.at(LAUNCHER));
    expect(await startSession(cmd)).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test("a project is found under the client's spelling, also on a mapped drive", async () => {
    const mapped = `${wine.mapDrive('N')}\\shared`;
    wine.write('C:\\shared\\.git\\HEAD', 'ref: refs/heads/main\n');
    const keyOf = (folder: string) => folder.replaceAll('\\', '/');
    const projects = { [keyOf(PROJECT).replace('C:', 'c:')]: {}, [keyOf(mapped)]: { mcpServers: { local: NOTES } } };
    wine.write(STATE, { projects });
    // As with a network drive, the system knows the folder by another name.
    expect((await node(['-p', 'fs.realpathSync.native(".")'], { cwd: mapped })).stdout).toBe('C:\\shared\n');
    expect(await servers(CLAUDE, { cwd: mapped })).toMatchObject([{ name: 'local' }]);
    const listed = JSON.parse(await tare(['projects', '--json', ...CLAUDE])).projects;
    expect(listed.map((project: { path: string }) => project.path).sort()).toEqual([PROJECT, mapped]);
  });

  test("managed servers are read from Program Files, and a variable's name in any case", async () => {
    const file = 'C:\\Program Files\\ClaudeCode\\managed-mcp.json';
    wine.write(file, { mcpServers: { managed: { command: 'notes', args: ['${UserName}'] } } });
    await servers(['--connect', ...CLAUDE]);
    fs.rmSync(wine.at(file));
    expect(wine.read(`${HOME}\\ended`)).toBe('["José Núñez"]');
  });

  test("Claude Desktop's package has its own file, and no entry is written that it would misquote", async () => {
    const file = 'Roaming\\Claude\\claude_desktop_config.json';
    const packaged = `${HOME}\\AppData\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\${file}`;
    wine.write(`${HOME}\\AppData\\${file}`, { mcpServers: { hidden: NOTES } });
    wine.write(packaged, { mcpServers: { notes: NOTES, plain: { command: 'notes' } } });
    const slim = (name: string) => node([CLI, 'slim', name, '--mode=brief', '--client=claude-desktop']);
    const refused = await slim('notes');
    expect(refused.stdout + refused.stderr).toContain('need quotes');
    expect(await slim('plain')).toMatchObject({ status: 0 });
    const { notes, plain } = JSON.parse(wine.read(packaged) ?? '').mcpServers;
    expect([notes, plain.command]).toEqual([NOTES, LAUNCHER]);

    // The line that Claude Desktop was seen to start.
    const start = (...words: string[]) => wine.run({ command: 'cmd', args: ['/C', LAUNCHER, '--version', ...words] });
    expect((await start()).stdout).toMatch(/^\d+\.\d+/);
    expect((await start('two words')).stdout).not.toMatch(/^\d+\.\d+/);
  });
});
