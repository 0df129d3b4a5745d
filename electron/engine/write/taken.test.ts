import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { off, on, type Program, Workbench } from '../../../e2e/support/workbench.ts';
import { emptyDraft } from '../../../shared/changes/draft.ts';
import { changesForProfile, type Profile, profileUse } from '../../../shared/profile.ts';
import { applyDraft } from './apply.ts';
import { takenIn } from './taken.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
  scratch.write('home/.claude.json', { mcpServers: { notes: { command: 'notes' } } });
  scratch.write('home/.config/opencode/opencode.json', { mcp: { notes: { type: 'local', command: ['notes'] } } });
  scratch.write('home/.codex/config.toml', '[mcp_servers.notes]\ncommand = "notes"\n');
});
afterEach(() => scratch.remove());

const overlay = (...names: string[]): Profile => ({ overlay: true, servers: [{ name: 'notes', off: names }] });

async function benchFor(program: Program) {
  const bench = await new Workbench(scratch, program).listed(['a', 'b', 'c', 'd']);
  const { engine, target } = bench;
  const offNow = async (): Promise<string> =>
    (await bench.inventory()).tools.flatMap(({ server, name, enabled }) => (server && !enabled ? name : [])).join('');
  const use = async (profile: Profile): Promise<string> => {
    const inventory = await bench.inventory();
    const named = { name: 'lean', shared: false, profile, taken: takenIn(engine.journal.read(), target) };
    const { changes } = changesForProfile(inventory, named);
    const draft = { ...emptyDraft(inventory), changes, profile: profileUse(named, changes) };
    expect((await applyDraft(engine, target, draft)).review.refusals).toEqual([]);
    return offNow();
  };
  return { bench, use };
}

test.each(['claude-code', 'opencode-1', 'codex'] as const)(
  "%s: the next overlay gives back what the first took, and never the project's own choice",
  async (program) => {
    const { bench, use } = await benchFor(program);
    await bench.apply([off('notes', 'a')]);
    const before = scratch.snapshot();
    expect(await use(overlay('a', 'b', 'c'))).toBe('abc');
    expect(await use(overlay('c', 'd'))).toBe('acd');
    expect(bench.engine.journal.read().entries.at(-1)?.summary).toBe('Used the profile lean');
    await bench.undo();
    expect(await use({ overlay: true, servers: [{ name: 'notes', enabled: false }] })).toBe('a');
    expect(await use(overlay())).toBe('a');
    expect(scratch.snapshot()).toEqual(before);
  },
);

test('a switch that a person has moved since, or a whole profile has set, is not given back', async () => {
  const { bench, use } = await benchFor('claude-code');
  await use(overlay('a', 'b'));
  await bench.apply([on('notes', 'a')]);
  await bench.apply([off('notes', 'a')]);
  expect(await use(overlay('c'))).toBe('ac');
  await use({ servers: [{ name: 'notes', on: ['a'], off: ['c'] }] });
  expect(await use(overlay('d'))).toBe('cd');
});

test('what an overlay took outlasts the entries that the journal drops', async () => {
  const { bench, use } = await benchFor('claude-code');
  await use(overlay('a'));
  const { journal } = bench.engine;
  const state = journal.read();
  const later = Array.from({ length: 250 }, (_, at) => ({
    ...state.entries[0],
    id: `${at}`,
    files: [],
    taken: undefined,
  }));
  await journal.exclusively(() => journal.commit([], { ...state, entries: [...state.entries, ...later] }));
  expect(await use(overlay('b'))).toBe('b');
});
