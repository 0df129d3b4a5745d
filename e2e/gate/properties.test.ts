import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyEntryOf } from '../../electron/engine/write/history.ts';
import { add, addRules, draftFor, drafts, rules, SECRETS, secret, settleIn } from '../support/drafts.ts';
import { newPerson, type Person, pull, TOOLS, trackedFiles } from '../support/people.ts';
import { PROGRAMS, type Program } from '../support/workbench.ts';

const RUNS = Number(process.env.GATE_RUNS ?? 12);
const OWN_PATTERN = 'deploy-my-branch';

const story = fc.record({
  secret,
  mine: rules,
  team: rules,
  theirs: rules,
  theirServers: fc.subarray(['personal', 'shared']),
  asksForAll: fc.boolean(),
  byHand: fc.boolean(),
  draft: drafts,
  scope: fc.constantFrom(undefined, undefined, 'project', 'user'),
  consents: fc.subarray(['edit', 'split', 'loosen']),
});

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
  await settleIn(me, given);
  if (given.byHand) fs.rmSync(me.bench.engine.journal.file);

  await teammate.bench.apply(given.theirServers.map((name) => add(name, 'user')));
  await addRules(teammate, given.theirs, 'user');
  pull(teammate, me);
  await teammate.bench.listed(TOOLS);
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
