import fc from 'fast-check';
import {
  commandOf,
  eachOf,
  type Generator,
  keyed,
  markdown,
  SERVERS,
  some,
  sometimes,
  spoilt,
  words,
} from './generate.ts';

const mcpName = words(`
  s_get_a s_get_b s_put_c s_put.c s-t_get_a s-t_put_c u_v_get_b u.v_get_a s s_* s* s-t_* u_v_* s_get_? s?get_a s?*
  *_put_c *_get_* S_get_a get_a`);
const builtinName = words(`
  bash shell edit write patch apply_patch read glob grep webfetch websearch web* task subagent todowrite skill question
  execute bas? edi? w* opencode_* opencode_models opencode_worktree_create opencode_session_move`);
const name = fc.oneof(
  { weight: 10, arbitrary: mcpName },
  { weight: 8, arbitrary: builtinName },
  { weight: 1, arbitrary: fc.constant('*') },
);
const effect = words('allow ask deny deny');
const pattern = words('* * x* foo **');

const tools = keyed(name, fc.boolean());
const permission = fc.oneof(
  { weight: 1, arbitrary: effect },
  {
    weight: 15,
    arbitrary: some(fc.tuple(name, effect, sometimes(25, keyed(pattern, effect))), 4).map((rules) =>
      Object.fromEntries(
        // These take no arguments, and OpenCode 1 does not start if they are given patterns.
        rules.map(([key, whole, split]) => [
          key,
          /^(?:web\w+|todowrite|question)$/.test(key) ? whole : (split ?? whole),
        ]),
      ),
    ),
  },
);
const permissions = some(fc.record({ action: name, resource: fc.oneof(fc.constant('*'), pattern), effect }));
const standing = {
  mode: sometimes(40, words('primary primary all subagent')),
  hidden: sometimes(10, fc.boolean()),
};
const off = sometimes(35, fc.constantFrom(true, true, false));
const agent = spoilt(
  3,
  fc.record({ tools: sometimes(40, tools), permission: sometimes(70, permission), disable: off, ...standing }),
  [{ color: 'blue' }, { tools: 'Read, Grep' }, { mode: 'main' }, { temperature: 'low' }, { steps: 0 }],
);
const agents = (block: fc.Arbitrary<object>): fc.Arbitrary<object> =>
  fc.record({
    build: sometimes(80, block),
    plan: sometimes(35, block),
    work: sometimes(25, block),
    lead: sometimes(35, block),
    explore: sometimes(5, block),
  });
const agentFile = agent.map((block) => markdown({ description: 'Builds', ...block }));
const policies = some(
  fc.record({
    action: words('mcp.use mcp.use mcp.use skill.use'),
    resource: words('s s-t u.v u_v s* ?.v'),
    effect: words('allow deny deny'),
  }),
  2,
);
const FLAWS = [
  { timeout: '5' },
  { timeout: 0 },
  { environment: { A: 1 } },
  { cwd: 5 },
  { type: 'stdio' },
  { command: 'node' },
  { codemode: 'no' },
  { env: 5 },
];

function mcp(place: string, percent: number, flawed: number): fc.Arbitrary<object> {
  const whole = (server: string): fc.Arbitrary<object> =>
    fc.record({
      type: fc.constant('local'),
      command: fc.constant(commandOf(server, place)),
      enabled: sometimes(20, fc.boolean()),
      disabled: sometimes(15, fc.boolean()),
      codemode: sometimes(30, fc.boolean()),
    });
  const entry = (server: string): fc.Arbitrary<object> =>
    fc.oneof(
      { weight: 4, arbitrary: spoilt(flawed, whole(server), FLAWS) },
      { weight: 1, arbitrary: fc.record({ enabled: fc.boolean() }) },
    );
  const native = eachOf(SERVERS, (server) => sometimes(50, entry(server)));
  return fc
    .tuple(
      eachOf(SERVERS, (server) => sometimes(percent, entry(server))),
      sometimes(30, native),
    )
    .map(([flat, servers]) => ({ ...flat, servers }));
}

export function openCode(major: 1 | 2): Generator {
  // One flaw stops release 1, and then nothing else in the set is compared.
  const flawed = major === 1 ? 2 : 10;
  const config = (place: string, servers = sometimes(35, mcp(place, 40, flawed))): fc.Arbitrary<object> =>
    fc.record({
      tools: sometimes(35, tools),
      permission: sometimes(65, permission),
      agent: sometimes(20, agents(agent)),
      mode: sometimes(4, agents(agent)),
      mcp: servers,
      default_agent: sometimes(8, words('lead work plan build nobody')),
      policies: sometimes(12, policies),
      ...(major === 2 && { permissions: sometimes(35, permissions) }),
      agents: sometimes(12, agents(fc.record({ ...(major === 2 && { permissions }), disabled: off, ...standing }))),
    });
  return {
    shared: () =>
      fc.record({
        'home/.config/opencode/config.json': sometimes(15, config('old')),
        'home/.config/opencode/opencode.json': config('user', mcp('user', 90, flawed)),
        'home/.config/opencode/opencode.jsonc': sometimes(20, config('userc')),
        'home/.opencode/opencode.json': sometimes(15, config('home')),
        'home/.config/opencode/agents/build.md': sometimes(15, agentFile),
        'home/.config/opencode/agents/lead.md': sometimes(20, agentFile),
        'system/opencode/opencode.json': sometimes(20, config('managed')),
      }),
    own: fc.record({
      'opencode.json': sometimes(15, config('above')),
      '.opencode/opencode.json': sometimes(10, config('abovedot')),
      'repo/opencode.json': sometimes(65, config('repo')),
      'repo/opencode.jsonc': sometimes(20, config('repoc')),
      'repo/.opencode/opencode.json': sometimes(25, config('dot')),
      'repo/.opencode/opencode.jsonc': sometimes(15, config('dotc')),
      'repo/sub/opencode.json': sometimes(40, config('sub')),
      'repo/sub/.opencode/opencode.json': sometimes(30, config('subdot')),
      'main/opencode.json': sometimes(30, config('main')),
      'repo/.opencode/agents/lead.md': sometimes(20, agentFile),
      'repo/.opencode/agents/team/check.md': sometimes(10, agentFile),
      'repo/.opencode/modes/work.md': sometimes(8, agentFile),
      'repo/.opencode/agent/build.md': sometimes(12, agentFile),
    }),
  };
}
