import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { Engine } from '../read/engine.ts';
import { targetOf } from '../read/target.ts';
import { learn } from './learnt.ts';

const RELEASE = { client: 'claude-code', version: '9.0.0', model: 'claude-opus-5-6' };

const lesson = (name, form, tokens, moved = false) => ({
  name,
  form,
  size: { tokens, chars: 0 },
  moved,
  variant: null,
});

function open() {
  const { environment, project, remove } = makeScratch();
  onTestFinished(remove);
  const load = async (clientVersion = RELEASE.version, session = 'headless') => {
    const choices = { clientVersion, model: RELEASE.model, counter: 'o200k', session };
    const { inventory } = await new Engine(environment).load(targetOf(environment, project, RELEASE.client, choices));
    return { ...Object.fromEntries(inventory.tools.map((tool) => [tool.name, tool])), client: inventory.client };
  };
  return { dataDir: environment.dataDir, load };
}

test('lessons add up over runs, and hold for their release alone', async () => {
  const { dataDir, load } = open();
  learn(dataDir, RELEASE, [
    lesson('Bash', 'whole', 11),
    lesson('Fresh', 'whole', 22, true),
    lesson('Read', 'absent', 0, true),
  ]);
  expect((await load()).Read.dropped).toContain('does not send');
  learn(dataDir, RELEASE, [lesson('Read', 'whole', 33, true)]);

  const taught = await load();
  expect([taught.Bash.tokens, taught.Fresh.tokens, taught.Read.tokens]).toEqual([11, 22, 33]);
  expect([taught.Read.dropped, taught.client.unmeasured]).toEqual([undefined, false]);
  const other = await load('9.0.1');
  expect([other.Fresh, other.client.unmeasured]).toEqual([undefined, true]);
});

test('another session takes only the new built-ins of a headless one, and stays unmeasured', async () => {
  const { dataDir, load } = open();
  const before = await load(RELEASE.version, 'interactive');
  learn(dataDir, RELEASE, [lesson('Bash', 'whole', 11), lesson('Fresh', 'whole', 22, true)]);
  const { Bash, Fresh, client } = await load(RELEASE.version, 'interactive');
  expect([Bash.tokens, Fresh.tokens, client.unmeasured]).toEqual([before.Bash.tokens, 22, true]);
});

test.each(['{"version":2,"lessons":[]}', '{"version":1,'])('a file that holds %s counts as none', async (text) => {
  const { dataDir, load } = open();
  const before = await load();
  learn(dataDir, RELEASE, [lesson('Bash', 'whole', 11)]);
  const folder = path.join(dataDir, 'learnt');
  fs.writeFileSync(path.join(folder, fs.readdirSync(folder)[0]), text);
  expect(await load()).toEqual(before);
});
