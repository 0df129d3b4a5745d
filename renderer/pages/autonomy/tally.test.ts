import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import { toolId } from '../../../shared/inventory/inventory.ts';
import { weigh } from '../../../shared/totals/totals.ts';
import { tagsOf } from '../../common/tags.ts';
import { draftedOf } from '../../state/drafted-inventory.ts';
import { tally, tallyAfresh } from './tally.ts';

const SERVERS = ['a', 'b', 'c'];
const REFS = [null, ...SERVERS].flatMap((server) => [...'012345'].map((name) => ({ server, name })));

const mostly = fc.nat(4).map(Boolean);
const sometimes = (value) =>
  fc.option(value, { nil: undefined }).chain((some) => fc.constantFrom(some, undefined, undefined));
const ref = fc.constantFrom(...REFS);
const server = fc.constantFrom(...SERVERS);
const toolOn = ref.map((other) => ({ kind: 'tool-on', id: toolId(other) }));
const condition = fc.oneof(
  toolOn,
  toolOn.map((of) => ({ kind: 'not', of })),
  fc.record({ kind: fc.constantFrom('any-tool-on', 'server-started'), server }),
);
const deferring = fc.record({ kind: fc.constant('any-deferrable'), bulk: fc.nat(300) });

const toolAt = (own) =>
  fc
    .record({
      enabled: mostly,
      rule: fc.nat(20),
      tokens: fc.option(fc.nat(500)),
      autonomy: fc.constantFrom('runs', 'asks'),
      line: fc.option(fc.record({ tokens: fc.nat(9), bulk: fc.nat(40), cost: fc.nat(30), open: mostly })),
      needs: sometimes(fc.record({ when: condition })),
      variants: sometimes(fc.array(fc.record({ when: condition, tokens: fc.nat(500) }), { maxLength: 2 })),
      oddity: fc.constantFrom({}, {}, {}, {}, {}, { fixed: 'Fixed' }, { dropped: 'Dropped' }, { loader: true }),
    })
    .map(({ rule, line, oddity, ...rest }) => ({
      ...own,
      ...rest,
      ...oddity,
      id: toolId(own),
      ruleName: `${own.server} ${rule}`,
      deferred: line
        ? { ...line, catalog: { namespace: `${own.server}`, path: own.name, cost: line.cost, pinned: !line.open } }
        : undefined,
    }));

const namespaces = SERVERS.map((name) => ({
  name,
  server: name,
  suffixLength: 3,
  heading: { all: 5, some: 7, none: 8 },
}));
const inventory = fc.record({
  items: fc.constant([]),
  problems: fc.constant([]),
  systemPrompt: fc.constant(0),
  autonomyChoices: fc.constant(['runs', 'asks']),
  tools: fc.tuple(...REFS.map(toolAt)),
  wrappers: fc
    .tuple(toolAt({ server: 'a', name: 'wrapper' }), ref)
    .map(([wrapper, inside]) => [{ ...wrapper, wraps: [toolId(inside)] }]),
  servers: fc.tuple(...SERVERS.map((name) => fc.record({ name: fc.constant(name), enabled: mostly, starts: mostly }))),
  pieces: fc.array(fc.record({ server, tokens: fc.nat(99), when: condition }), { maxLength: 3 }),
  defersWhile: fc.option(deferring),
  catalog: fc.oneof(
    fc.constant(null),
    fc.nat(250).map((budget) => ({ budget, namespaces, preamble: { complete: 11, partial: 13, empty: 2 } })),
  ),
});

const toolSwitch = fc.tuple(ref, fc.boolean()).map(([own, enabled]) => ({ kind: 'tool', ...own, enabled }));
const change = fc.oneof(
  toolSwitch,
  toolSwitch,
  fc.record({ kind: fc.constant('server'), name: server, enabled: fc.boolean() }),
  ref.map((own) => ({ kind: 'autonomy', ...own, autonomy: 'runs' })),
);

test('figures that are worked out from what a draft changes are those of a fresh count', () => {
  const drafts = [fc.array(change, { maxLength: 4 }), fc.array(toolSwitch, { maxLength: 1 })];
  const property = fc.property(inventory, ...drafts, (inventory, changes, sideEffects) => {
    const draftedInventory = draftedOf(inventory, changes, sideEffects);
    const { totals, shares, findable } = weigh(inventory, draftedInventory.selection);
    expect(draftedInventory.drafted).toMatchObject({ totals, shares, findable });
    // With these, a draft touches too few of the tools for a fresh count to be chosen.
    const idle = Array.from({ length: 60 }, (_, at) => ({ id: `idle ${at}`, server: null, tokens: 1 }));
    const tools = [...inventory.tools, ...idle];
    expect(tally(draftedInventory, tools)).toEqual(tallyAfresh(draftedInventory, tools));
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test("Claude Code's rows add up to its loaded total, and a switch that would add to the request says so", async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  scratch.write('home/.claude.json', { mcpServers: { docs: { command: 'docs' } } });
  const inventory = await (await new Workbench(scratch, 'claude-code').listed(['find'])).inventory();
  const drafted = draftedOf(inventory, [], []);
  expect(tally(drafted, inventory.tools).tokens).toBe(drafted.saved.totals.loaded);

  const saysAdds = (name) => {
    const tool = inventory.tools.find((one) => one.name === name);
    return tagsOf(tool, drafted.stateOf(tool)).some(({ label }) => label.startsWith('off adds'));
  };
  expect(['find', 'ToolSearch', 'Workflow'].map(saysAdds)).toEqual([true, true, false]);
});
