import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftFor, drafts, ruleChange, rules, settleIn } from '../support/drafts.ts';
import { newPerson, type Person, TOOLS } from '../support/people.ts';
import { PROGRAMS, type Program } from '../support/workbench.ts';

const RUNS = Number(process.env.UNDO_RUNS ?? 3);
const SEED = Number(process.env.UNDO_SEED ?? 14);

const story = fc.record({
  mine: rules,
  team: rules,
  steps: fc.array(
    fc.record({
      draft: fc.oneof(
        drafts,
        { weight: 3, arbitrary: drafts.map((changes) => changes.slice(0, 1)) },
        { weight: 3, arbitrary: rules.map((some) => some.slice(0, 1).map(ruleChange)) },
      ),
      scope: fc.constantFrom(undefined, undefined, 'project', 'user'),
      turn: fc.nat(99),
    }),
    { minLength: 6, maxLength: 7 },
  ),
});

async function apply({ bench }: Person, { changes, scope }) {
  const review = await bench.apply(changes, scope, ['edit', 'split', 'loosen', 'override']);
  await bench.listed(TOOLS);
  return review.refusals.length === 0 && review.files.length > 0;
}

/** All that decides what runs, and what asks first. */
async function standing({ bench }: Person) {
  const { servers, tools, loadingOptions } = await (await bench.listed(TOOLS)).inventory();
  return Object.fromEntries([
    ...servers.map(({ name, enabled, source, slim, newTools }) => [
      name,
      [enabled, source.scope, slim?.mode, newTools],
    ]),
    ...tools.map(({ id, enabled, autonomy }) => [id, enabled ? autonomy : 'off']),
    ...loadingOptions.map(({ id, enabled }) => [id, enabled]),
  ]);
}

/** The launcher of Slim's entries is Tare's own, and stays. */
const bytesOf = ({ scratch }: Person) =>
  Object.fromEntries(Object.entries(scratch.snapshot()).filter(([name]) => !name.startsWith('home/.local')));

/** Does the work on a copy of the home as it was settled, at the same paths. */
async function inSettledHome({ scratch: { root } }: Person, work: () => Promise<unknown>) {
  fs.renameSync(root, `${root}.now`);
  fs.cpSync(`${root}.settled`, root, { recursive: true });
  try {
    return await work();
  } finally {
    fs.rmSync(root, { recursive: true });
    fs.renameSync(`${root}.now`, root);
  }
}

async function inHome(program: Program, given, work: (person: Person) => Promise<unknown>) {
  const person = newPerson(program);
  const { root } = person.scratch;
  try {
    await settleIn(person, given);
    fs.cpSync(root, `${root}.settled`, { recursive: true });
    return await work(person);
  } finally {
    for (const folder of [root, `${root}.settled`]) fs.rmSync(folder, { recursive: true, force: true });
  }
}

test.each(Object.keys(PROGRAMS) as Program[])(
  '%s: an undo in any order leaves what the other entries alone make, and Redo gives it back',
  async (program) => {
    let outOfOrder = 0;
    const property = fc.asyncProperty(story, (given) =>
      inHome(program, given, async (me) => {
        const { bench } = me;
        const first = bytesOf(me);
        let standingEntries = [];
        for (const { draft, scope, turn } of given.steps) {
          const step = { changes: draftFor(await bench.inventory(), draft), scope, turn };
          if (await apply(me, step))
            standingEntries.push({ ...step, id: bench.engine.journal.read().entries.at(-1).id });
        }

        const undo = async (entry) => {
          if (!standingEntries.includes(entry)) return;
          const [bytes, isNewest] = [bytesOf(me), entry === standingEntries.at(-1)];
          const refusal = await bench.undo(entry.id).then(
            () => null,
            ({ message }) => message,
          );
          if (!isNewest && !refusal) outOfOrder += 1;
          if (refusal) {
            expect(bytesOf(me)).toEqual(bytes);
            const inTheWay = standingEntries.findLast(({ id }) => refusal.includes(id));
            expect(standingEntries.indexOf(inTheWay), refusal).toBeGreaterThan(standingEntries.indexOf(entry));
            await undo(inTheWay);
            return undo(entry);
          }
          standingEntries = standingEntries.filter((other) => other !== entry);
          const undone = bytesOf(me);
          await bench.redo();
          expect(bytesOf(me)).toEqual(bytes);
          await bench.undo(entry.id);
          expect(bytesOf(me)).toEqual(undone);
          if (standingEntries.length === 0) return;
          const alone = await inSettledHome(me, async () => {
            for (const other of standingEntries) await apply(me, other);
            return standing(me);
          });
          expect(await standing(me)).toEqual(alone);
        };
        for (const entry of standingEntries.toSorted((one, other) => one.turn - other.turn)) await undo(entry);
        expect(bytesOf(me)).toEqual(first);
      }),
    );
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
    expect(outOfOrder).toBeGreaterThan(0);
  },
);
