import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { counterOf } from '../../base/counters/counter.ts';
import { Engine } from '../../engine/read/engine.ts';
import { targetOf } from '../../engine/read/target.ts';
import { learn } from '../../engine/stores/learnt.ts';
import { compare } from './compare.ts';

const o200k = (text) => text.length;

/** What comes of a request with these definitions and lines, where Tare has Claude Code deferring. */
async function judge(tools, lines, atypical = []) {
  const { environment, project, remove } = makeScratch();
  onTestFinished(remove);
  const target = targetOf(environment, project, 'claude-code', { clientVersion: '2', counter: 'o200k' });
  const { inventory } = await new Engine(environment).load(target);
  const turn = {
    tools: tools.map((name) => ({ name, json: '{}' })),
    lines: lines.map((name) => ({ name, text: `${name}\n` })),
    found: null,
  };
  const counter = counterOf('o200k', { o200k, qwen: o200k });
  const { checks, lessons } = compare({ inventory, turn, counter, atypical, o200k, prefixOf: (server) => server });
  return {
    results: Object.fromEntries(checks.map(({ name, result }) => [name, result])),
    learnt: lessons.map(({ name }) => name),
  };
}

test('new, resized and missing built-ins are learnt, but for those that the run words otherwise', async () => {
  const { results, learnt } = await judge(['Bash', 'Read', 'Fresh'], ['WebFetch'], ['Read']);
  expect(results).toMatchObject({ Bash: 'learnt', Fresh: 'learnt', Edit: 'learnt', Read: 'unseen' });
  expect(learnt).toEqual(expect.arrayContaining(['Bash', 'Fresh', 'Edit']));
  expect(learnt).not.toContain('Read');
});

test('a client that does not defer, where Tare says that it does, differs', async () => {
  const { results, learnt } = await judge(['WebFetch', 'Fresh'], []);
  expect(results).toMatchObject({ WebFetch: 'differs', Fresh: 'differs' });
  expect(learnt).toEqual([]);
});

test("what is learnt of a built-in that lists subagents holds with another project's list", async () => {
  const { environment, project, write, remove } = makeScratch();
  onTestFinished(remove);
  const target = targetOf(environment, project, 'opencode', { clientVersion: '1', counter: 'o200k' });
  const load = async () => {
    const { inventory, circumstances } = await new Engine(environment).load(target);
    const { client, model, tools, items } = inventory;
    const release = { client: client.id, version: client.version, model: model.id, circumstances };
    return { release, items, tokens: tools.find(({ name }) => name === 'task').tokens };
  };
  const { release, tokens } = await load();
  const [size, against] = [tokens + 100, tokens].map((count) => ({ tokens: count, chars: 4 * count }));
  learn(environment.dataDir, release, [{ name: 'task', form: 'whole', size, against, moved: false, variant: null }]);
  write('project/opencode.json', { agent: { critic: { mode: 'subagent', description: 'Finds flaws.' } } });
  const later = await load();
  expect(later.tokens).toBe(tokens + 100 + later.items.find(({ name }) => name === 'critic').inTool.tokens);
});
