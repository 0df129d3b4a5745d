import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRequest } from '../../electron/clients/kit/verify/request.ts';
import { itemChange } from '../../shared/changes/item.ts';
import { weighSaved } from '../../shared/changes/selection.ts';
import { makeScratch, REFERENCE_SERVERS, tare } from '../support/scratch.ts';
import { flagsFor, Workbench } from '../support/workbench.ts';
import { startRecorder } from './recorder.ts';
import { play } from './scripted-model.ts';

const CONNECTOR = { kind: 'connector', name: 'claude.ai Team Notes' } as const;
const skill = (name) => `---\nname: ${name}\ndescription: Does ${name}\n---\nBody.\n`;
const commands = (...all) => [{ hooks: all.map((command) => ({ type: 'command', command })) }];
const adding = (hookEventName, additionalContext) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })}'`;

test("Claude Code's last session gives the figures of hooks and connectors, and each item's use", async () => {
  const scratch = makeScratch();
  const { project } = scratch;
  execFileSync('git', ['init', '-q'], { cwd: project, env: scratch.env });
  for (const name of ['one', 'two', 'three']) scratch.write(`project/changed-file-${name}.txt`, '');
  scratch.write('home/.claude/skills/folder/SKILL.md', skill('titled'));
  scratch.write('home/.claude/skills/idle/SKILL.md', skill('idle'));
  for (const name of ['kit', 'guard'])
    scratch.write(`home/.claude/skills/${name}/.claude-plugin/plugin.json`, { name });
  scratch.write('home/.claude/skills/kit/skills/inner/SKILL.md', skill('inner'));
  const long = commands(adding('SessionStart', 'From a plugin. '.repeat(1000)));
  scratch.write('home/.claude/skills/kit/hooks/hooks.json', { hooks: { SessionStart: long } });
  scratch.write('home/.claude/skills/guard/hooks/hooks.json', { hooks: { Stop: commands('true') } });
  const hooks = {
    SessionStart: [
      ...commands('seq 7000 7199', 'true', 'exit 1'),
      { ...commands('echo later')[0], matcher: 'compact' },
    ],
    UserPromptSubmit: commands('echo with each prompt', adding('UserPromptSubmit', 'Mind the tests. '.repeat(20))),
  };
  scratch.write('project/.claude/settings.json', { hooks });
  const [command, ...args] = REFERENCE_SERVERS.everything;
  const [memory, ...memoryArgs] = REFERENCE_SERVERS.memory;
  // No file names these two, as none names an account's connector.
  const passed = { mcpServers: { [CONNECTOR.name]: { command, args }, stray: { command: memory, args: memoryArgs } } };
  const flags = ['--mcp-config', JSON.stringify(passed), '--allowedTools', 'Skill', 'mcp__claude_ai_Team_Notes'];

  const recorder = startRecorder(scratch);
  onTestFinished(() => recorder.close().then(scratch.remove));
  const ask = async (prompt) => {
    await recorder.order({ kind: 'claude', project, args: ['-p', prompt, ...flags] });
    const bodies = await recorder.order<Record<string, unknown>[]>({ kind: 'bodies' });
    return bodies.map(readRequest).find(({ tools }) => tools.length > 0)?.text ?? '';
  };
  const bench = new Workbench(scratch, 'claude-code', { session: 'headless', counter: 'chars:1' });
  const run = (...words) =>
    tare(scratch, [...words, ...flagsFor('claude-code'), '--session=headless', '--counter=chars:1']);
  const figures = async (kind) =>
    Object.fromEntries(
      (await bench.inventory()).items.flatMap((item) => (item.kind === kind ? [[item.name, item.upfront]] : [])),
    );

  const unseen = await bench.inventory();
  expect(weighSaved(unseen).totals.unknownItems).toBe(6);
  expect(unseen.itemNotes?.connector).toContain('unknown');

  const tool = (name, input = {}) => ({ name: `mcp__claude_ai_Team_Notes__${name}`, input });
  const calls = [
    { name: 'Skill', input: { skill: 'titled' } },
    tool('get-tiny-image'),
    tool('echo', { message: 'x '.repeat(1000) }),
  ];
  const sent = await ask(play(calls));
  const seen = await figures('hook');
  const sizeOf = (pattern) => pattern.exec(sent)?.[0].length;
  expect(seen).toEqual({
    'project:SessionStart': sizeOf(/SessionStart:startup hook.*?\n\n/s),
    'project:SessionStart-2': 0,
    'project:SessionStart-3': 0,
    'project:UserPromptSubmit': sizeOf(/UserPromptSubmit hook success.*\n\n/),
    'project:UserPromptSubmit-2': sizeOf(/UserPromptSubmit hook additional.*\n\n/),
    'kit:SessionStart': sizeOf(/SessionStart hook additional.*?<\/persisted-output>\n\n/s),
  });
  expect((await figures('other'))['git-status']).toBe(sizeOf(/<system-reminder>\n.*\n# gitStatus[^<]*<.*\n/));
  const priced = await bench.load();
  expect(JSON.stringify([priced.inventory, [...priced.declared]])).not.toMatch(/7100|changed-file|Server Instructions/);

  const list = JSON.parse((await run('list', '--json')).stdout);
  expect(list.lastSession).toMatchObject({
    tokens: 321,
    model: expect.stringMatching(/^claude/),
    unexpected: { sections: [] },
  });
  const unexpected = list.lastSession.unexpected.tools.filter((name) => !name.startsWith('mcp__stray__'));
  expect(list.lastSession.unexpected.tools).toContain('mcp__stray__read_graph');
  expect(unexpected).toEqual(['ListMcpResourcesTool', 'ReadMcpResourceDirTool', 'ReadMcpResourceTool']);
  expect(list.items.find(({ name }) => name === 'kit:SessionStart')).toMatchObject({
    parent: 'kit@skills-dir',
    seenAt: list.lastSession.at,
  });
  expect(list.totals.unknownItems).toBe(0);

  const check = (...words) => run('check', '--request', ...words);
  const saved = await check('--budget=1M', '--save');
  expect(saved.status, saved.stdout).toBe(0);
  const teamFile = path.join(project, '.tare.json');
  const team = JSON.parse(fs.readFileSync(teamFile, 'utf8'));
  const { 'kit:SessionStart': _personal, ...ofProject } = seen;
  expect(Object.fromEntries(team.seen.map(({ name, tokens }) => [name, tokens]))).toEqual(ofProject);
  const teammate = { HOME: path.dirname(scratch.write('teammate/file', '')) };
  const theirs = await tare(scratch, ['check', '--json'], teammate);
  expect(theirs.status, theirs.stderr).toBe(0);
  scratch.write(teamFile, { ...team, seen: team.seen.slice(1) });
  const { stdout, stderr } = await check('--json');
  expect(stderr).toMatch(/hook project:SessionStart has no figure.*tare check --save/s);
  const lacking = JSON.parse(stdout);
  expect(lacking).toMatchObject({
    verdict: 'unmeasured',
    used: JSON.parse(theirs.stdout).used - (seen['project:SessionStart'] ?? 0),
  });

  const before = scratch.snapshot();
  const lines = sent.match(/^mcp__claude_ai_Team_Notes__.*\n/gm) ?? [];
  const instructions = sent.slice(sent.indexOf(`## ${CONNECTOR.name}`), sent.indexOf('The following skills are'));
  expect(await figures('connector')).toEqual({
    [CONNECTOR.name]: expect.closeTo([...lines, instructions].join('').length, -1),
  });
  await bench.apply([itemChange(CONNECTOR, false)], 'project');
  await bench.apply([itemChange(CONNECTOR, true)], 'project');
  expect(scratch.snapshot()).toEqual(before);
  // The write has made the settings newer than the session, and a silent hook is still known to be silent.
  expect(await figures('hook')).toEqual(seen);
  await bench.apply([itemChange(CONNECTOR, false)], 'project');
  const without = await ask('/inner go');
  expect(without).not.toMatch(/claude.ai.Team/);
  await bench.apply([itemChange(CONNECTOR, true)], 'project');
  expect(await figures('connector')).toEqual({ [CONNECTOR.name]: null });

  const usage = JSON.parse((await run('usage', '--json')).stdout);
  const useOf = (name) => usage.items.find((item) => item.name === name);
  const used = usage.items.filter(({ calls }) => calls > 0).map(({ name, calls }) => [name, calls]);
  expect(Object.fromEntries(used)).toEqual({ folder: 1, 'kit:inner': 1, 'kit@skills-dir': 1, [CONNECTOR.name]: 2 });
  expect(useOf('idle')).toMatchObject({ calls: 0, new: true, unused: false });
  expect(useOf('guard@skills-dir')).toMatchObject({ calls: 0, unrecorded: ['hooks'] });
  const resultsOf = (name) => usage.others.find((other) => other.name === tool(name).name).results.tokens;
  expect(resultsOf('echo')).toBeCloseTo(2050, -2);
  expect(resultsOf('get-tiny-image') / 4000).toBeCloseTo(1.05, 0.7);
  const own = fs
    .readdirSync(scratch.environment.dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  const kept = own
    .filter(({ parentPath }) => parentPath.includes('cache'))
    .map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), 'latin1'));
  expect(kept.join()).not.toMatch(/7100\W+7101|changed-file|Mind the tests|From a plugin/);
});
