import { expect, onTestFinished, test } from 'vitest';
import { configure } from '../../../e2e/clients/configure.ts';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import { changeFor } from '../../../shared/slim.ts';
import { adviseSlim } from './advice.ts';

const TOOLS = ['get_issue', 'list_issues', 'get_user', 'delete_issue'].map((name) => ({
  name,
  description: `Does ${name}. ${'More words. '.repeat(150)}`,
  inputSchema: { type: 'object' },
}));

async function open(program) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const servers = { one: ['run', '1'], two: ['run', '2'], idle: ['run', '3'] };
  configure(scratch, program, { servers, serverKeys: { idle: { enabled: false } } });
  const bench = await new Workbench(scratch, program).listed(TOOLS);
  return { bench, advise: async (only?: string[]) => adviseSlim(bench.engine, await bench.load(), only) };
}

test('taking the offers gives the totals that they promised, and leaves none', async () => {
  const { bench, advise } = await open('opencode-1');
  const { offers, before, after } = await advise();
  expect(offers).toMatchObject(['one', 'two'].map((server) => ({ server, mode: 'brief' })));
  expect(before.upfront - after.upfront).toBe(offers[0].saves + offers[1].saves);
  expect((await advise(['two'])).offers).toEqual([offers[1]]);

  expect(await bench.apply(offers.map(changeFor))).toMatchObject({ refusals: [], before, after });
  expect(await advise()).toMatchObject({ offers: [], before: after, servers: [{ mode: 'brief' }, { mode: 'brief' }] });
});

test('a client that defers its tools gets no offer', async () => {
  const { offers, servers, before, after } = await (await open('claude-code')).advise();
  expect([offers, servers.length, after]).toEqual([[], 3, before]);
});
