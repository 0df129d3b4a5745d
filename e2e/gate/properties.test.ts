import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { profileEdit } from '../../electron/engine/stores/profiles.ts';
import { historyEntryOf } from '../../electron/engine/write/apply.ts';
import { saveOwn } from '../../electron/features/budget/save.ts';
import type { Change } from '../../shared/changes/change.ts';
import { off, on, PROGRAMS, type Program, serverOff, serverOn } from '../support/workbench.ts';
import { newPerson, type Person, pull, TOOLS, trackedFiles } from './people.ts';

const RUNS = Number(process.env.GATE_RUNS ?? 12);
const OWN_PATTERN = 'deploy-my-branch';
const SECRETS = [
  { value: 'hunter-two', env: [['DB_PW', 'hunter-two']] },
  { value: '918273', env: [['MYSQL_PASS', '918273']] },
  { value: '9f8e7d6c5b4a39281706f5e4d3c2b1a098765432', env: [['DD_APP', '9f8e7d6c5b4a39281706f5e4d3c2b1a098765432']] },
  { value: 'abc123def456ghi789', env: [['UPSTREAM_HEADER', 'Bearer abc123def456ghi789']] },
  { value: 'open-sesame', args: ['--header', 'X-API-Key: open-sesame'] },
  { value: 'Zx81Kq02Lm93Np74Rs65Tv56Wy47Ab38', args: ['Zx81Kq02Lm93Np74Rs65Tv56Wy47Ab38'] },
  { value: 'sla/shed', args: ['postgres://me:sla/shed@db/x'] },
];

const specOf = (name, secret?) =>
  ({ transport: 'stdio', command: `${name}-server`, args: secret?.args ?? [], env: secret?.env ?? [] }) as const;
const add = (name, scope, secret?): Change => ({
  kind: 'entry',
  action: 'add',
  name,
  scope,
  spec: specOf(name, secret),
});
const set = (server, name, autonomy): Change => ({ kind: 'autonomy', server, name, autonomy });

const secret = fc.constantFrom(...SECRETS);
const server = fc.constantFrom('personal', 'shared');
const tool = fc.record({ server, name: fc.constantFrom(...TOOLS) });
const rule = fc.tuple(tool, fc.constantFrom('off', 'asks', 'runs'));
const rules = fc.array(rule, { maxLength: 3, size: 'max' });
const ruleChange = ([{ server, name }, effect]) => (effect === 'off' ? off(server, name) : set(server, name, effect));

const change = fc.oneof(
  { weight: 3, arbitrary: tool.map(({ server, name }) => [on(server, name)]) },
  { weight: 3, arbitrary: rule.map((one) => [ruleChange(one)]) },
  server.chain((name) => fc.constantFrom([serverOff(name)], [serverOn(name)])),
  fc.tuple(server, fc.boolean()).map(([name, enabled]) => [{ kind: 'new-tools', name, enabled }]),
  fc.constantFrom('asks', 'runs').map((autonomy) => [set(null, 'the shell', autonomy)]),
  fc.option(secret, { freq: 2 }).map((planted) => [add('added', 'project', planted)]),
  fc.constant([{ kind: 'entry', action: 'change', name: 'personal', was: 'user', scope: 'project', fields: [] }]),
  server.map((name) => [{ kind: 'entry', action: 'remove', name }]),
  server.map((name) => [
    { kind: 'slim', name, settings: { mode: 'trim', groups: [], descriptions: [], unwrapped: [] } },
  ]),
  fc.boolean().map((takeOut) => [{ kind: 'agent', name: 'review', takeOut }]),
  fc.constant([{ kind: 'loading', name: 'the first', enabled: true }]),
);

const story = fc.record({
  secret,
  mine: rules,
  team: rules,
  theirs: rules,
  theirServers: fc.subarray(['personal', 'shared']),
  asksForAll: fc.boolean(),
  byHand: fc.boolean(),
  draft: fc.array(change, { minLength: 1, maxLength: 3, size: 'max' }).map((lists) => lists.flat()),
  scope: fc.constantFrom(undefined, undefined, 'project', 'user'),
  consents: fc.subarray(['edit', 'split', 'loosen']),
});

async function settle(person: Person, own, scope) {
  await person.bench.listed(TOOLS);
  for (const one of own) await person.bench.apply([ruleChange(one)], scope, ['loosen', 'override']);
}

async function moveIn(program: Program, given, me: Person, teammate: Person) {
  if (program.startsWith('opencode')) {
    const bash = {
      '*': 'ask',
      [`${OWN_PATTERN} *`]: 'allow',
      'curl -H "X-Token: 5ecret-word" *': 'allow',
      'rm *': 'deny',
    };
    me.scratch.write('home/.config/opencode/opencode.json', { permission: { bash } });
    teammate.scratch.write('home/.config/opencode/opencode.json', {
      permission: given.asksForAll ? { 'shared_*': 'ask' } : {},
    });
  }
  await me.bench.apply([add('personal', 'user', given.secret), add('shared', 'project')]);
  await settle(me, given.mine, 'user');
  await settle(
    me,
    given.team.filter(([{ server }]) => server === 'shared'),
    'project',
  );
  const profile = { servers: [{ name: 'shared', on: TOOLS }] };
  await saveOwn(me.bench.engine, me.scratch.project, (site) => [
    profileEdit(site, { name: 'review', shared: false, profile }),
  ]);
  if (given.byHand) fs.rmSync(me.bench.engine.journal.file);

  await teammate.bench.apply(given.theirServers.map((name) => add(name, 'user')));
  await settle(teammate, given.theirs, 'user');
  pull(teammate, me);
  await teammate.bench.listed(TOOLS);
}

/** Puts the client's own names in, and keeps one change for each thing. */
function draftFor(inventory, changes): Change[] {
  const shell = inventory.tools.find(
    ({ server, name }) => server === null && /bash|shell|terminal|exec_command/i.test(name),
  );
  const [option] = inventory.loadingOptions;
  const named = changes.flatMap((one) => {
    if (one.name === 'the shell') return shell ? [{ ...one, name: shell.name }] : [];
    if (one.kind === 'loading') return option ? [{ ...one, name: option.id, enabled: !option.enabled }] : [];
    return [one];
  });
  return [...new Map(named.map((one) => [`${one.kind} ${one.server} ${one.name}`, one])).values()];
}

function expectNothingLoosened(before, after, draft) {
  const names = (one, tool) => one.server === tool.server && one.name === tool.name;
  for (const tool of after.tools.filter(({ enabled }) => enabled)) {
    const was = before.tools.find(({ id }) => id === tool.id);
    if (!was || draft.some((one) => one.kind === 'entry' && one.name === tool.server)) continue;
    const asked = draft.some(
      (one) =>
        (names(one, tool) && one.enabled !== false) ||
        (one.kind === 'server' && one.enabled && one.name === tool.server),
    );
    expect(was.enabled || asked, `${tool.id} came on`).toBe(true);
    // Switching off may only take back an exception, which leaves a teammate with their own rules.
    const mayRun = draft.some((one) => names(one, tool) && (one.autonomy === 'runs' || one.enabled === false));
    if (was.enabled && was.autonomy === 'asks' && !mayRun)
      expect(tool.autonomy, `${tool.id} stopped asking`).toBe('asks');
  }
}

const flawsIn = ({ problems }) => problems.filter(({ kind }) => kind !== 'notice');

test.each(Object.keys(PROGRAMS) as Program[])(
  '%s: no plan loosens, leaks or breaks, for me or a teammate',
  async (program) => {
    let written = 0;
    const property = fc.asyncProperty(story, async (given) => {
      const [me, teammate] = [newPerson(program), newPerson(program)];
      try {
        await moveIn(program, given, me, teammate);
        const before = [await me.bench.inventory(), await teammate.bench.inventory()];
        const [bytes, draft] = [me.scratch.snapshot(), draftFor(before[0], given.draft)];
        const review = await me.bench.apply(draft, given.scope, given.consents);
        if (review.refusals.length > 0) expect(me.scratch.snapshot()).toEqual(bytes);
        const wrote = review.refusals.length === 0 && review.files.length > 0;
        written += Number(wrote);
        pull(teammate, me);
        const after = [await me.bench.inventory(), await teammate.bench.inventory()];
        for (const index of [0, 1]) {
          expectNothingLoosened(before[index], after[index], draft);
          expect(flawsIn(after[index])).toEqual([]);
        }

        const secrets = [...SECRETS.map(({ value }) => value), '5ecret-word'];
        const namesMine = draft.some((one) => one.server === 'personal' || one.name.endsWith('personal'));
        const pushed = Object.values(trackedFiles(me)).join('\n');
        for (const text of [...secrets, OWN_PATTERN, ...(namesMine ? [] : ['personal'])])
          expect(pushed).not.toContain(text);
        const history = me.bench.engine.journal.read().entries.map(historyEntryOf);
        const output = JSON.stringify([review, after[0], history, wrote && (await me.bench.undo())]);
        for (const text of secrets) expect(output).not.toContain(text);
      } finally {
        me.scratch.remove();
        teammate.scratch.remove();
      }
    });
    await fc.assert(property, { seed: 11, numRuns: RUNS, endOnFailure: true });
    expect(written).toBeGreaterThan(RUNS / 5);
  },
);
