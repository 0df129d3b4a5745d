import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { Change } from '../../shared/changes/change.ts';
import { CONSENTS } from '../../shared/changes/draft.ts';
import { makeScratch, type Scratch } from '../support/scratch.ts';
import type { Program, Workbench } from '../support/workbench.ts';
import { CHECKOUTS, makeCheckout, ORIGINS } from './checkouts.ts';
import { claudeCode } from './claude-code.ts';
import { benchIn, expectedBy, NO_REQUEST, sentBy } from './compare.ts';
import { draw, type Files, type Generator, some, sometimes } from './generate.ts';
import { openCode } from './opencode.ts';

const GENERATORS: Record<Program, Generator> = {
  'claude-code': claudeCode,
  'opencode-1': openCode(1),
  'opencode-2': openCode(2),
};

/** How many sets share one home, and so one start of OpenCode. Claude Code starts anew for each anyway. */
export const BATCH_SIZES: Record<Program, number> = { 'claude-code': 1, 'opencode-1': 5, 'opencode-2': 5 };

export interface Result {
  seed: number;
  project: string;
  /** The switches that Tare moved first. */
  applied: string[];
  /** The client does not start on these files, and Tare says so. */
  stopped: boolean;
  onlyTare: string[];
  onlyClient: string[];
}

export const agrees = ({ onlyTare, onlyClient }: Result): boolean => onlyTare.length + onlyClient.length === 0;

function writeAll(scratch: Scratch, folder: string, files: Files): void {
  for (const [file, value] of Object.entries(files)) if (value) scratch.write(path.join(folder, file), value);
}

const repositoryOf = (scratch: Scratch, seed: number): string => path.join(scratch.root, `set-${seed}`, 'repo');

/** Returns the folder in which the client starts. */
function makeProject(scratch: Scratch, generator: Generator, seed: number): string {
  const repository = repositoryOf(scratch, seed);
  const checkout = fc.oneof(fc.constant(CHECKOUTS[0]), fc.constantFrom(...CHECKOUTS));
  const [files, inSubfolder, kind] = draw(fc.tuple(generator.own, fc.boolean(), checkout), seed);
  makeCheckout(scratch, repository, kind);
  fs.mkdirSync(path.join(repository, 'sub'));
  writeAll(scratch, path.dirname(repository), files);
  return inSubfolder ? path.join(repository, 'sub') : repository;
}

async function moveSwitches(bench: Workbench, seed: number): Promise<string[]> {
  const applied: string[] = [];
  const steps = draw(sometimes(50, some(fc.tuple(fc.nat(), fc.nat(), fc.nat()), 4)), seed + 2 ** 21) ?? [];
  for (const [kind, item, place] of steps) {
    const { tools, servers, scopes } = await bench.inventory();
    const flips = tools
      .filter((tool) => !tool.fixed && tool.tokens !== null)
      .map(({ server, name, enabled }) => ({ kind: 'tool', server, name, enabled: !enabled }) as const);
    const groups: Change[][] = [
      servers.map(({ name, enabled }) => ({ kind: 'server', name, enabled: !enabled })),
      flips.filter((flip) => flip.enabled),
      flips.filter((flip) => !flip.enabled && flip.server === null),
      flips.filter((flip) => !flip.enabled && flip.server !== null),
    ];
    const group = groups[kind % groups.length] ?? [];
    const [change, scope] = [group[item % group.length], scopes[place % scopes.length]?.scope];
    if (change && (await bench.apply([change], scope, [...CONSENTS])).refusals.length === 0) {
      applied.push(`${JSON.stringify(change)} in the ${scope} scope`);
    }
  }
  return applied;
}

/** Makes every set of one batch, so that a seed always stands for the same files, and compares the wanted ones. */
export async function runBatch(program: Program, batch: number, wanted: number[], keep: boolean): Promise<Result[]> {
  const [generator, size] = [GENERATORS[program], BATCH_SIZES[program]];
  const seeds = Array.from({ length: size }, (_, index) => batch * size + index);
  const scratch = makeScratch();
  let results: Result[] = [];
  try {
    const folders = seeds.flatMap((seed) =>
      ['repo', ...ORIGINS].map((name) => path.join(repositoryOf(scratch, seed), '..', name)),
    );
    writeAll(scratch, '.', draw(generator.shared(scratch.root, folders), batch + 2 ** 20));
    const sets = [];
    for (const seed of seeds) {
      const project = makeProject(scratch, generator, seed);
      const applied = await moveSwitches(await benchIn(scratch, program, project), seed);
      if (wanted.includes(seed)) sets.push({ seed, project, applied });
    }
    // Tare reads first, since clients rewrite their files.
    const expected: string[][] = [];
    for (const { project } of sets) expected.push(await expectedBy(await benchIn(scratch, program, project)));
    const projects = sets.map(({ project }) => project);
    const sent = await sentBy(scratch, program, projects);
    results = sets.map((set, index) => {
      const [ours = [], theirs = []] = [expected[index], sent[index]];
      const stopped = ours[0] === NO_REQUEST && theirs[0]?.startsWith(NO_REQUEST) === true;
      const onlyIn = (one: string[], other: string[]): string[] =>
        stopped ? [] : one.filter((name) => !other.includes(name));
      return { ...set, stopped, onlyTare: onlyIn(ours, theirs), onlyClient: onlyIn(theirs, ours) };
    });
    return results;
  } finally {
    if (!keep || results.every(agrees)) scratch.remove();
  }
}
