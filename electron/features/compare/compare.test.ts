import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, PROGRAMS, type Program, Workbench } from '../../../e2e/support/workbench.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { compareClients } from './compare.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.gemini/trustedFolders.json', { [scratch.project]: 'TRUST_FOLDER' });
  scratch.write('home/.claude.json', {
    mcpServers: { s: { command: 'run', args: ['a b'], env: { API_KEY: 'swordfish' } } },
  });
});
afterEach(() => scratch.remove());

const copy = (scope: 'user' | 'project') =>
  ({
    kind: 'entry',
    action: 'copy',
    name: 's',
    scope,
    from: { client: 'claude-code', version: '2.1.358' },
    off: ['b'],
  }) as const;
const others = (Object.keys(PROGRAMS) as Program[]).filter((program) => program !== 'claude-code');

test.each(others)(
  'a server copied to %s has the same tools off, and costs what the comparison said',
  async (program) => {
    const source = await new Workbench(scratch, 'claude-code').listed(['a', 'b']);
    await source.apply([off('s', 'b')]);
    const { client, clientVersion } = PROGRAMS[program];
    const said = (await compareClients(source.engine, await source.load())).find(
      (one) => one.client === client && one.version === clientVersion,
    );

    const [bench, before] = [new Workbench(scratch, program), scratch.snapshot()];
    const review = await bench.apply([copy('user')]);
    expect([review.refusals, JSON.stringify(review).includes('swordfish')]).toEqual([[], false]);
    const { setup, inventory } = await (await bench.listed(['a', 'b'])).load();
    expect(setup.servers[0]?.launch).toMatchObject({ command: 'run', args: ['a b'], env: { API_KEY: 'swordfish' } });
    expect(await bench.denied()).toEqual([expect.stringMatching(/_b$/)]);
    const { totals, shares } = weigh(inventory, selectionOf(inventory));
    expect(said?.totals).toMatchObject({ mcpUpfront: totals.mcpUpfront, mcpLoaded: totals.mcpLoaded });
    expect(said?.servers).toEqual([{ name: 's', ...shares.get('s') }]);
    await bench.undo();
    expect(scratch.snapshot()).toEqual(before);
  },
);

test("a copy takes no secret to the team's file", async () => {
  const { refusals } = await new Workbench(scratch, 'opencode-1').apply([copy('project')]);
  expect(refusals[0]?.message).toContain('reaches your team');
});
