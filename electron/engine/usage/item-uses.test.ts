import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { claudeHistory } from '../../../e2e/support/histories.ts';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import { formatItemUse, itemUseOf } from '../../../shared/budget/item-use.ts';
import { DAY_MS } from '../../../shared/budget/usage.ts';
import { itemChange } from '../../../shared/changes/item.ts';
import { history as codexHistory } from '../../clients/codex/history.ts';
import { sizeOfValue } from '../../clients/kit/history/result-size.ts';
import { withLastSession } from '../read/last-session.ts';
import { toolUseIn } from '../read/tool-use.ts';
import { usageOf } from '../read/usage-watch.ts';
import { readUsage } from './read-usage.ts';

const lines = (...records) =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

function setUp() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const aged = (name, contents, days = 60) => {
    const time = new Date(Date.now() - days * DAY_MS);
    fs.utimesSync(scratch.write(name, contents), time, time);
  };
  const at = (days = 0) => ({ timestamp: new Date(Date.now() - days * DAY_MS).toISOString(), cwd: scratch.project });
  return { scratch, aged, at, bench: new Workbench(scratch, 'claude-code') };
}

test('only an item that has been on for long, and whose every use would show, is unused', async () => {
  const { scratch, aged, at, bench } = setUp();
  const skill = (name, days?) => aged(`home/.claude/skills/${name}/SKILL.md`, '---\ndescription: Does it\n---\n', days);
  for (const name of ['idle', 'with space', 'traced', 'switched', 'kit/skills/inner', 'hooked/skills/part'])
    skill(name);
  skill('fresh', 1);
  for (const name of ['kit', 'hooked', 'empty'])
    aged(`home/.claude/skills/${name}/.claude-plugin/plugin.json`, { name });
  aged('home/.claude/skills/hooked/hooks/hooks.json', { hooks: { Stop: [] } });
  scratch.write('home/.claude/settings.json', { skillOverrides: { switched: 'off' } });
  claudeHistory(scratch, []);
  const uses = ['with space', '/with space', 'inner', 'a prompt\nin its place', 7].map((name, id) => ({
    type: 'tool_use',
    id: `${id}`,
    name: 'Skill',
    input: { skill: name },
  }));
  const answer = {
    type: 'assistant',
    message: { id: 'm', content: uses },
    attributionSkill: 'traced',
    attributionPlugin: 'kit',
    ...at(),
  };
  const clear = { type: 'user', uuid: 'c', message: { content: '<command-name>/clear</command-name>' }, ...at() };
  scratch.write(
    'home/.claude/projects/p/odd.jsonl',
    lines(answer, clear, '{"type":"user","message":{"role":"user","content":[{"tool_use_id":"0'),
  );
  await bench.load();
  skill('copied');
  await bench.apply([itemChange({ kind: 'skill', name: 'switched' }, true)], 'user');

  const priced = await bench.load();
  const { here } = toolUseIn(await usageOf(scratch.environment, priced.target), priced);
  const wordsWith = (usage) => {
    const own = priced.inventory.items.filter(({ source }) => source);
    return Object.fromEntries(
      own.map((item) => [item.name, formatItemUse(itemUseOf(priced.inventory, usage, item), Date.now())]),
    );
  };
  const [never, isNew] = ['never used in 10 days', 'new, not used yet'];
  expect(wordsWith(here)).toEqual({
    idle: never,
    'with space': '2 uses, last just now',
    traced: '1 use, last just now',
    'kit:inner': '1 use, last just now',
    'kit@skills-dir': '1 use, last just now',
    'hooked:part': never,
    'hooked@skills-dir': 'use unknown: it has hooks',
    'empty@skills-dir': never,
    fresh: isNew,
    copied: isNew,
    switched: isNew,
  });
  const unused = priced.inventory.items.filter(
    (item) => item.source && itemUseOf(priced.inventory, here, item).isUnused,
  );
  expect(unused.map(({ name }) => name).sort()).toEqual(['empty@skills-dir', 'hooked:part', 'idle']);
  expect(wordsWith({ ...here, itemKinds: [] })).toMatchObject({ idle: 'use unknown', traced: '1 use, last just now' });
  expect(here?.tools.map(({ wireName }) => wireName).join()).not.toMatch(/clear|prompt|~/);
});

test('the last session is the newest that began here with an answer, and explains only the hooks that it knew', async () => {
  const { scratch, aged, at, bench } = setUp();
  const folder = `home/.claude/projects/${scratch.project.replace(/[^A-Za-z0-9]/g, '-')}`;
  const answer = (input_tokens, days, more = {}) => ({
    type: 'assistant',
    message: { model: 'm', usage: { input_tokens }, ...more },
    ...at(days),
  });
  const attached = (attachment, content) => ({ type: 'attachment', attachment, rendered: [{ content }] });
  const hooks = (event, ...all) => ({
    hooks: { [event]: [{ hooks: all.map((command) => ({ type: 'command', command })) }] },
  });
  aged('project/.claude/settings.json', hooks('UserPromptSubmit', 'one', 'two'));
  aged('home/.claude/settings.json', hooks('SessionStart', 'added since'), 0);
  const context = attached(
    { type: 'hook_additional_context', hookEvent: 'UserPromptSubmit', content: ['x'.repeat(78)] },
    'x'.repeat(78),
  );
  const deferred = attached(
    { type: 'deferred_tools_delta', addedNames: ['Novel', 'not a name', 'mcp__claude_ai_a_b__c'] },
    '-',
  );
  const head = [
    '{"torn',
    context,
    deferred,
    attached({ type: 'novelty' }, 'text'),
    answer(5, 2, { model: '<synthetic>' }),
  ];
  aged(`${folder}/wanted.jsonl`, lines(...head, answer(100, 2), answer(200, 1)), 1);
  scratch.write(`${folder}/resumed.jsonl`, lines(answer(1, 9), answer(2, 0)));
  scratch.write(`${folder}/compacted.jsonl`, lines({ type: 'user', isCompactSummary: true }, answer(3, 0)));
  scratch.write(`${folder}/elsewhere.jsonl`, lines({ ...answer(4, 0), cwd: scratch.home }));
  scratch.write(`${folder}/uncounted.jsonl`, lines(answer('many', 0)));
  scratch.write(`${folder}/folder.jsonl/file`, '');

  const { lastSession, items } = await withLastSession(await bench.load());
  expect(lastSession).toMatchObject({
    tokens: 100,
    model: 'm',
    unexpected: { tools: ['Novel'], sections: ['novelty'] },
  });
  const figures = items.filter(({ kind }) => kind === 'hook').map(({ name, upfront }) => [name, upfront]);
  expect(Object.fromEntries(figures)).toEqual({
    'user:SessionStart': null,
    'project:UserPromptSubmit': 10,
    'project:UserPromptSubmit-2': 10,
  });

  // Its true name may be `a b` or `a.b`, so only a rule on its tools is sure to meet it.
  await bench.apply([itemChange({ kind: 'connector', name: 'claude.ai a b' }, false)]);
  const local = JSON.parse(fs.readFileSync(`${scratch.project}/.claude/settings.local.json`, 'utf8'));
  expect(local).toEqual({ permissions: { deny: ['mcp__claude_ai_a_b'] } });
});

test('a thread that Codex spawned is a use of its role, however often a fork repeats that', async () => {
  const { scratch, at } = setUp();
  const source = { subagent: { thread_spawn: { agent_role: 'reviewer' } } };
  const meta = { ...at(), type: 'session_meta', payload: { id: 'child', cwd: scratch.project, source } };
  const asked = {
    ...at(),
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type: 'UserMessage', id: 'q' } },
  };
  for (const name of ['a', 'b']) scratch.write(`home/.codex/sessions/rollout-${name}.jsonl`, lines(meta, asked));
  const { here } = await readUsage(codexHistory, { ...scratch, client: 'codex', days: 30, now: Date.now() });
  expect(here?.tools).toMatchObject([{ wireName: 'subagent:reviewer', calls: 1 }]);
});

test.each([
  ['a block', (data) => ({ type: 'image', source: { type: 'base64', data } }), 4000],
  ['a data URL', (data) => ({ image_url: `data:image/png;base64,${data}` }), 4000],
  ['text that quotes one', (data) => [{ text: JSON.stringify({ data }) }], 100_000],
  ['prose under that key', () => ({ data: 'a word '.repeat(1000) }), 7000],
])('the size of a result with %s', (_name, resultWith, size) => {
  expect(sizeOfValue(resultWith('QUJD'.repeat(25_000))) - size).toSatisfy((more: number) => more >= 0 && more < 80);
});
