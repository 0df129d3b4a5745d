// Generated drafts of every kind of change, for a home that `settleIn` has made.
import { hash } from 'node:crypto';
import fc from 'fast-check';
import { profileEdit } from '../../electron/engine/stores/profiles.ts';
import { saveOwn } from '../../electron/features/budget/save.ts';
import type { Change } from '../../shared/changes/change.ts';
import { itemChange } from '../../shared/changes/item.ts';
import { type Person, TOOLS } from './people.ts';
import { off, on, serverOff, serverOn } from './workbench.ts';

export const SECRETS = [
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
export const add = (name, scope, secret?): Change => ({
  kind: 'entry',
  action: 'add',
  name,
  scope,
  spec: specOf(name, secret),
});
const set = (server, name, autonomy): Change => ({ kind: 'autonomy', server, name, autonomy });

export const secret = fc.constantFrom(...SECRETS);
const server = fc.constantFrom('personal', 'shared');
const tool = fc.record({ server, name: fc.constantFrom(...TOOLS) });
const rule = fc.tuple(tool, fc.constantFrom('off', 'asks', 'runs'));
export const rules = fc.array(rule, { maxLength: 3, size: 'max' });
export const ruleChange = ([{ server, name }, effect]) =>
  effect === 'off' ? off(server, name) : set(server, name, effect);

/** One change of any kind, in a list. */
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

/** Every second draft also switches an item. The draft itself decides which, so that a seed keeps its stories. */
function withItem(changes) {
  const pick = Number.parseInt(hash('sha256', JSON.stringify(changes)).slice(0, 6), 16);
  return pick % 2 === 0 ? changes : [...changes, { kind: 'item', pick: pick >> 1 }];
}

/** Pass each through `draftFor` before it is applied. */
export const drafts = fc
  .array(change, { minLength: 1, maxLength: 3, size: 'max' })
  .map((lists) => withItem(lists.flat()));

/** Moves one item's switch. One that is off is picked more often, or few would ever come on again. */
function anyItem({ items }, pick): Change[] {
  const free = items.filter(({ fixed }) => !fixed);
  const idle = free.filter(({ enabled }) => !enabled);
  const among = idle.length > 0 && pick % 2 === 0 ? idle : free;
  const item = among[(pick >> 1) % among.length];
  return item ? [itemChange(item, !item.enabled)] : [];
}

/** Puts the client's own names in, and keeps one change for each thing. */
export function draftFor(inventory, changes): Change[] {
  const shell = inventory.tools.find(
    ({ server, name }) => server === null && /bash|shell|terminal|exec_command/i.test(name),
  );
  const [option] = inventory.loadingOptions;
  const named = changes.flatMap((one) => {
    if (one.name === 'the shell') return shell ? [{ ...one, name: shell.name }] : [];
    if (one.kind === 'loading') return option ? [{ ...one, name: option.id, enabled: !option.enabled }] : [];
    if (one.kind === 'item') return anyItem(inventory, one.pick);
    return [one];
  });
  return [...new Map(named.map((one) => [`${one.kind} ${one.server} ${one.name}`, one])).values()];
}

export async function addRules({ bench }: Person, own, scope) {
  await bench.listed(TOOLS);
  for (const one of own) await bench.apply([ruleChange(one)], scope, ['loosen', 'override']);
}

/** The servers and the profile that the drafts name, with the person's own rules and the team's. */
export async function settleIn(me: Person, given: { secret?; mine; team }) {
  for (const file of [
    'AGENTS.md',
    '.claude/rules/tests.md',
    '.claude/skills/notes/SKILL.md',
    '.agents/skills/notes/SKILL.md',
  ])
    me.scratch.write(`project/${file}`, '---\nname: notes\ndescription: Takes notes.\n---\nKeep them short.\n');
  await me.bench.apply([add('personal', 'user', given.secret), add('shared', 'project')]);
  await addRules(me, given.mine, 'user');
  await addRules(
    me,
    given.team.filter(([{ server }]) => server === 'shared'),
    'project',
  );
  const profile = { servers: [{ name: 'shared', on: TOOLS }] };
  await saveOwn(me.bench.engine, me.bench.target, (site) => [
    profileEdit(site, { name: 'review', shared: false, profile }),
  ]);
}
