import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { presentIn, unreachable } from '../../build/slim/reach.ts';
import { type Hints, placeTool } from '../../shared/base/rows.ts';
import type { GatewaySettings } from '../../shared/inventory/slim-settings.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { hintsOf } from '../mcp/protocol/mcp-tools.ts';
import { NO_GATEWAY, parseServe, serveArguments } from './entry/command.ts';
import { withFixedGroups } from './fixed-groups.ts';
import { present } from './present.ts';
import type { Presentation, ToolRules } from './presentation.ts';
import { Router } from './route.ts';

const PLAIN: ToolRules = { isOff: () => false, isPlain: () => true, isNamed: () => false, autonomyOf: () => 'asks' };
const tool = (name: string, more = {}): RawTool => ({ name, inputSchema: { type: 'object' }, ...more });
const ISSUES = ['get_issue', 'list_issues', 'search_issues', 'get_user'].map((name) => tool(name));
const grouped = (tools: RawTool[], settings: Partial<GatewaySettings> = {}) =>
  present(tools, { ...NO_GATEWAY, mode: 'group', ...settings }, PLAIN);
const homes = ({ wrappers }: Presentation) =>
  Object.fromEntries(wrappers.flatMap((one) => one.operations.map(({ tool }) => [tool.name, one.tool.name])));

test('groups by domain and row, as edited', () => {
  const edited = grouped([...ISSUES, tool('find_issue')], {
    groups: [['get_user', 'My people']],
    rows: [['search_issues', 'sensitive']],
    descriptions: [['get_user', 'Finds one. At length.']],
    unwrapped: ['list_issues'],
  });
  expect(homes(edited)).toEqual({ get_issue: 'issue_read', find_issue: 'issue_read', get_user: 'my_people_read' });
  expect(edited.own.map(({ name }) => name)).toEqual(['list_issues', 'search_issues']);
  expect(edited.tools.find(({ name }) => name === 'my_people_read')?.description).toMatch(
    /\nget_user\(…\): Finds one$/,
  );
});

test('a group of several subjects is named for them, and takes no name of the server', () => {
  const whole = [tool('a', { execution: { taskSupport: 'required' } }), tool('b', { _meta: { ui: {} } })];
  const tools = [...ISSUES, tool('list_labels'), ...whole];
  expect(grouped(tools).own).toEqual(whole);
  expect(homes(grouped(tools)).get_user).toBe('label_user_read');
  const taken = tool('issue.read', { annotations: { destructiveHint: true } });
  expect(Object.values(homes(grouped([...tools, taken])))).not.toContain('issue_read');
});

test('a rule that names a wrapper leaves its name alone, and a deny takes its operations along', () => {
  const under = (rules: Partial<ToolRules>) =>
    present(ISSUES, { ...NO_GATEWAY, mode: 'group' }, { ...PLAIN, isPlain: (name) => name !== 'issue_read', ...rules });
  const isWrapper = (name: string) => name === 'issue_read';
  expect(homes(under({ isNamed: isWrapper, autonomyOf: (name) => (isWrapper(name) ? 'runs' : 'asks') }))).toEqual(
    homes(grouped(ISSUES)),
  );
  expect(under({ isNamed: isWrapper, isOff: isWrapper }).tools.map(({ name }) => name)).toEqual(['get_user']);
  const hooked = under({ isNamed: isWrapper, isOff: isWrapper, isPlain: () => false });
  expect(hooked.tools.map(({ name }) => name)).toEqual(['get_user']);
  // A pattern that only happens to match it was not made for these tools.
  expect(under({}).tools).toEqual(ISSUES);
});

describe('groups that are fixed in the entry', () => {
  const GROUP: GatewaySettings = { ...NO_GATEWAY, mode: 'group' };
  const BEFORE = [...ISSUES, tool('list_labels')];
  const AFTER = [...BEFORE, tool('get_alert'), tool('find_issue')];
  const fixed = withFixedGroups(GROUP, NO_GATEWAY, BEFORE);
  const own = (tools: RawTool[]) => grouped(tools, fixed).own.map(({ name }) => name);

  test('outlast an update, whose new tools keep their own names', () => {
    expect(grouped(BEFORE, fixed)).toEqual(grouped(BEFORE));
    expect(homes(grouped(AFTER)).get_user).not.toBe('label_user_read');
    expect(homes(grouped(AFTER, fixed))).toEqual(homes(grouped(BEFORE)));
    expect(own(AFTER)).toEqual(['get_alert', 'find_issue']);
    expect(homes(grouped([tool('get_user')], fixed))).toEqual({ get_user: 'label_user_read' });
  });

  test('let go of a tool whose row has changed, a name that the server takes, and lines that no longer fit', () => {
    expect(own([tool('get_issue'), tool('list_issues', { annotations: { destructiveHint: true } })])).toEqual([
      'list_issues',
    ]);
    expect(own([tool('get_issue'), tool('issue_read')])).toEqual(['get_issue', 'issue_read']);
    const many = Array.from({ length: 30 }, (_, at) => tool(`get_item_${at}`));
    const inputSchema = { type: 'object', properties: { ['word_'.repeat(40)]: { type: 'string' } } };
    const longer = many.map((one) => ({ ...one, inputSchema }));
    const presented = grouped(longer, withFixedGroups(GROUP, NO_GATEWAY, many));
    for (const { description } of presented.tools) expect(String(description).length).toBeLessThanOrEqual(2048);
    expect(unreachable(longer, presented)).toEqual([]);
  });

  test('stay when the server is slimmed again, but for a tool that is moved', () => {
    const again = withFixedGroups({ ...GROUP, groups: [['get_issue', 'mine']] }, fixed, AFTER);
    expect(homes(grouped(AFTER, again))).toEqual({
      ...homes(grouped(BEFORE)),
      get_issue: 'mine_read',
      find_issue: 'issue_read',
    });
    expect(withFixedGroups(GROUP, fixed, [])).toEqual(fixed);
  });

  test('are read back whatever the tools are called', () => {
    const settings: GatewaySettings = { ...GROUP, wrappers: [['a_read', ['x,y', '$=~2c', '']]] };
    expect(parseServe([...serveArguments({ client: 'c', server: 's', settings }).slice(1), 'run']).settings).toEqual(
      settings,
    );
  });
});

test('an operation that a hook takes out of a wrapper that asks is left out only where it would run unasked', () => {
  const under = (autonomy: 'runs' | 'asks', isPartial = false) =>
    present(
      ISSUES,
      { ...NO_GATEWAY, mode: 'group' },
      {
        ...PLAIN,
        isPlain: (name) => name !== 'get_issue',
        isNamed: (name) => name === 'issue_read',
        isPartial: () => isPartial,
        autonomyOf: (name) => (name === 'issue_read' ? 'asks' : autonomy),
      },
    ).tools.map(({ name }) => name);
  expect(under('asks')).toContain('get_issue');
  expect(under('runs')).toEqual(['get_user', 'issue_read', 'describe_tool']);
  expect(under('asks', true)).not.toContain('get_issue');
});

test.each(['group', 'search'] as const)('%s reaches odd names and a large server', (mode) => {
  const odd = ['__proto__', 'help', 'git_help', 'getUser', 'get_user', 'search', 'execute', '検索', '', '(', 'a b'];
  const many = Array.from({ length: 100 }, (_, at) => tool(`get_item_${at}`, { description: 'word '.repeat(40) }));
  const tools = [...odd.map((name) => tool(name)), ...many, tool('bad', { inputSchema: { type: 'object', $ref: 4 } })];
  const presented = presentIn(mode, [...tools, null as never]);
  expect(presented.own.length).toBeLessThan(mode === 'group' ? 3 : 1);
  expect(unreachable(tools, presented)).toEqual([]);
  for (const { description } of presented.tools) expect(String(description).length).toBeLessThanOrEqual(2048);
});

test('no rules give an operation more autonomy or show a tool that is off, and a switch moves no other', () => {
  const LEVELS = ['refused', 'asks', 'runs'] as const;
  const names = ['get', 'list', 'delete', 'create'].flatMap((verb) => ['cat', 'dog'].map((noun) => `${verb}_${noun}`));
  const named = fc.subarray([...names, 'search', 'execute', 'cat_dog_read', 'cat_dog_change', 'cat_dog_external']);
  const hint = fc.constantFrom(true, false, undefined);
  const hints = fc.record({ readOnlyHint: hint, destructiveHint: hint, openWorldHint: hint });
  const exactly = <Item>(item: fc.Arbitrary<Item>, n: number) => fc.array(item, { minLength: n, maxLength: n });
  const cases = fc.record({
    mode: fc.constantFrom('group' as const, 'search' as const),
    annotations: exactly(hints, names.length),
    levels: exactly(fc.constantFrom(...LEVELS), 8),
    denied: named,
    singled: named,
    off: fc.constantFrom(...names),
  });
  fc.assert(
    fc.property(cases, ({ mode, annotations, levels, denied, singled, off }) => {
      const tools = names.map((name, at) => tool(name, { annotations: annotations[at] }));
      const byHints = (given: Hints) => (given.readOnlyHint ? 1 : 0) + (given.openWorldHint === false ? 2 : 0);
      const rules: ToolRules = {
        isOff: (name) => denied.includes(name),
        isPlain: (name) => !singled.includes(name),
        isNamed: () => false,
        autonomyOf: (name, given) => levels[byHints(given) + (name.length % 2) * 4] ?? 'asks',
      };
      const level = (one: RawTool) => LEVELS.indexOf(rules.autonomyOf(one.name, hintsOf(one)));
      const presented = present(tools, { ...NO_GATEWAY, mode, off: [off] }, rules);
      const router = new Router(presented);
      for (const { kind, tool: wrapper, operations } of presented.wrappers) {
        expect([...denied, ...(operations.length > 0 ? singled : [])]).not.toContain(wrapper.name);
        for (const operation of operations) {
          expect(singled).not.toContain(operation.tool.name);
          expect(level(wrapper)).toBeLessThanOrEqual(level(operation.tool));
        }
        const kinds = operations.map(({ tool }) => placeTool(tool.name, hintsOf(tool)).row);
        if (kind === 'group') expect(new Set(kinds).size).toBe(1);
      }
      for (const name of names.filter((one) => one === off || denied.includes(one))) {
        const tries = [{ action: name }, { query: name }, { name }];
        const routes = presented.wrappers.flatMap((one) => tries.map((args) => router.route(one.tool.name, args)));
        expect(JSON.stringify([presented, routes, router.route(name, {})])).not.toContain(name);
      }
      if (mode !== 'group') return;
      const after = homes(grouped(tools.toReversed(), { off: [off] }));
      expect({ ...after, [off]: '' }).toEqual({ ...homes(grouped(tools)), [off]: '' });
    }),
    { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) },
  );
});
