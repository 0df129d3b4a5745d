import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { type Program, Workbench } from '../../../e2e/support/workbench.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { CONSENTS } from '../../../shared/changes/draft.ts';
import type { Inventory, Scope } from '../../../shared/inventory/inventory.ts';

const SERVERS = ['s', 's-t', 'u.v'];
const TOOLS = ['get_a', 'get_b', 'put'];
const some = <Item>(item: fc.Arbitrary<Item>, maxLength = 3) => fc.array(item, { maxLength });
const maybe = <Model extends Record<string, fc.Arbitrary<unknown>>>(model: Model) =>
  fc.record(model, { requiredKeys: [] });
const keyed = (key: fc.Arbitrary<string>, value: fc.Arbitrary<unknown>) =>
  some(fc.tuple(key, value)).map(Object.fromEntries);

const claudeRule = fc.constantFrom(
  'mcp__s__get_a',
  'mcp__s__put',
  'mcp__s-t__put',
  'mcp__u_v__get_b',
  'mcp__s',
  'mcp__s__get_*',
  'mcp__*__put',
  'WebFetch',
  'Bash(rm:*)',
);
const claudeSettings = maybe({
  permissions: maybe({ deny: some(claudeRule, 2), ask: some(claudeRule), allow: some(claudeRule) }),
  deniedMcpServers: some(fc.record({ serverName: fc.constantFrom(...SERVERS) }), 1),
});

const effect = fc.constantFrom('allow', 'ask', 'deny');
const openCodeName = fc.constantFrom(
  's_get_a',
  's_put',
  's-t_put',
  'u_v_get_b',
  's_*',
  's_get_?',
  '*_put',
  '*',
  'webfetch',
);
const permission = fc.oneof(effect, {
  weight: 5,
  arbitrary: keyed(openCodeName, fc.oneof({ weight: 5, arbitrary: effect }, keyed(fc.constantFrom('*', 'x*'), effect))),
});
const openCodeRules = (native: boolean) =>
  maybe({
    tools: keyed(openCodeName, fc.boolean()),
    permission,
    agent: fc.record({ build: maybe({ permission: keyed(openCodeName, effect) }) }),
    ...(native && { permissions: some(fc.record({ action: openCodeName, resource: fc.constant('*'), effect })) }),
  });

const layout = fc.record({
  indent: fc.constantFrom('', '  ', '\t'),
  eol: fc.constantFrom('\n', '\r\n'),
  bom: fc.boolean(),
  final: fc.boolean(),
});

function configs(program: Program): fc.Arbitrary<Record<string, object | undefined>> {
  if (program === 'claude-code') {
    return fc.record(
      {
        'home/.claude.json': fc.constant({
          mcpServers: Object.fromEntries(SERVERS.map((name) => [name, { command: name }])),
        }),
        'home/.claude/settings.json': claudeSettings,
        'project/.claude/settings.json': claudeSettings,
        'project/.claude/settings.local.json': claudeSettings,
      },
      { requiredKeys: ['home/.claude.json'] },
    );
  }
  const rules = openCodeRules(program === 'opencode-2');
  const entry = (name: string) =>
    maybe({ enabled: fc.boolean() }).map((more) => ({ type: 'local', command: [name], ...more }));
  const mcp = fc.record(Object.fromEntries(SERVERS.map((name) => [name, entry(name)])));
  const global = 'home/.config/opencode/opencode.json';
  return fc.record(
    {
      [global]: fc.tuple(rules, mcp).map(([own, servers]) => ({ ...own, mcp: servers })),
      'project/opencode.json': rules,
      'project/.opencode/opencode.jsonc': rules,
    },
    { requiredKeys: [global] },
  );
}

function steps(program: Program) {
  const builtin = program === 'claude-code' ? 'WebFetch' : 'webfetch';
  const subject = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.record({
        kind: fc.constant('tool' as const),
        server: fc.constantFrom(...SERVERS),
        name: fc.constantFrom(...TOOLS),
      }),
    },
    fc.constant({ kind: 'tool' as const, server: null, name: builtin }),
    fc.record({ kind: fc.constant('server' as const), name: fc.constantFrom(...SERVERS) }),
  );
  const scopes: Scope[] = program === 'claude-code' ? ['local', 'project', 'user'] : ['project', 'user'];
  return fc.array(fc.record({ subject, scope: fc.constantFrom(...scopes), consents: fc.subarray([...CONSENTS]) }), {
    minLength: 1,
    maxLength: 5,
  });
}

const keyOf = (subject: { kind: string; server?: string | null; name: string }) =>
  `${subject.kind} ${subject.server ?? ''} ${subject.name}`;

function statesOf({ tools, servers }: Inventory): Record<string, string> {
  return Object.fromEntries([
    ...tools.map((tool) => [keyOf({ ...tool, kind: 'tool' }), tool.enabled ? tool.autonomy : 'off']),
    ...servers.map((server) => [keyOf({ ...server, kind: 'server' }), server.enabled ? 'on' : 'off']),
  ]);
}

describe.each(['claude-code', 'opencode-1', 'opencode-2'] as const)('%s', (program) => {
  type Steps = ReturnType<typeof steps> extends fc.Arbitrary<infer Value> ? Value : never;

  function forGenerated(check: (scratch: Scratch, bench: Workbench, steps: Steps) => Promise<void>) {
    return fc.assert(
      fc.asyncProperty(
        configs(program),
        layout,
        steps(program),
        async (files, { indent, eol, bom, final }, sequence) => {
          const scratch = makeScratch();
          try {
            for (const [file, value] of Object.entries(files)) {
              scratch.write(
                file,
                (bom ? '\uFEFF' : '') + JSON.stringify(value, null, indent).replaceAll('\n', eol) + (final ? eol : ''),
              );
            }
            await check(scratch, await new Workbench(scratch, program).listed(TOOLS), sequence);
          } finally {
            scratch.remove();
          }
        },
      ),
      { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) },
    );
  }

  test('a switch moves or is refused, nothing else changes, and undo gives the bytes back', async () => {
    let made = 0;
    await forGenerated(async (scratch, bench, sequence) => {
      const earlier = [];
      for (const { subject, scope, consents } of sequence) {
        const [bytes, before] = [scratch.snapshot(), statesOf(await bench.inventory())];
        const enabled = before[keyOf(subject)] === 'off';
        const { refusals, sideEffects, files, notes } = await bench.apply(
          [{ ...subject, enabled } as Change],
          scope,
          consents,
        );
        if (refusals.length > 0) {
          expect(scratch.snapshot()).toEqual(bytes);
          continue;
        }
        const after = statesOf(await bench.inventory());
        const moved = Object.keys(before).filter((key) => before[key] !== after[key] && key !== keyOf(subject));
        expect(moved.sort()).toEqual(sideEffects.map(keyOf).sort());
        // Only a server and its own tools may move together.
        const server = subject.kind === 'server' ? subject.name : subject.server;
        expect(
          sideEffects.filter(
            (change) =>
              (change.kind === 'tool' ? change.server : change.name) !== server || change.kind === subject.kind,
          ),
        ).toEqual([]);
        const stillDenied = notes.some((note) => note.includes('still denies all its tools'));
        expect(after[keyOf(subject)] !== 'off').toBe(enabled && !stillDenied);
        made += 1;
        if (files.length > 0) earlier.push(bytes);
      }
      for (const bytes of earlier.reverse()) {
        await bench.undo();
        expect(scratch.snapshot()).toEqual(bytes);
      }
    });
    expect(made).toBeGreaterThan(60);
  }, 600_000);

  test('off, then on in the same order, gives the bytes back', async () => {
    let made = 0;
    await forGenerated(async (scratch, bench, sequence) => {
      const bytes = scratch.snapshot();
      const done = [];
      for (const { subject, scope } of sequence) {
        if (statesOf(await bench.inventory())[keyOf(subject)] === 'off') continue;
        const { refusals } = await bench.apply([{ ...subject, enabled: false } as Change], scope);
        if (refusals.length === 0) done.push({ subject, scope });
      }
      for (const { subject, scope } of done) {
        expect((await bench.apply([{ ...subject, enabled: true } as Change], scope)).refusals).toEqual([]);
      }
      expect(scratch.snapshot()).toEqual(bytes);
      made += done.length;
    });
    expect(made).toBeGreaterThan(40);
  }, 600_000);
});
