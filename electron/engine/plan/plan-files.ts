import { formatPlace } from '../../../shared/inventory/format.ts';
import { groupedBy, memoized } from '../../base/collections.ts';
import { TareError } from '../../base/errors.ts';
import type { FileEdit } from '../../clients/kit/client.ts';
import { realPathOf } from '../../files/config-files.ts';
import { editText } from '../../files/edit-text.ts';
import { EditConflict, keyOf } from '../../files/edits/edits.ts';
import type { JournalState } from '../../files/journal.ts';
import { type PlannedFile, writeObstacle } from '../../files/planned-file.ts';
import type { Reading } from '../read/engine.ts';

/** Why a config cannot take an edit, if so. */
export function obstacleAt({ setup, site }: Reading, file: string): string | undefined {
  const { error } = site.files.json(file);
  const problem = setup.problems.find((candidate) => candidate.file === file && candidate.kind !== 'notice');
  if (problem) return `${formatPlace(problem)}: ${problem.message}`;
  return error ? `${file} does not parse: ${error.cause}. Mend it first.` : writeObstacle(file, site.files);
}

/** Lays edits over the files that are planned already. */
export function planFiles(
  { site, setup }: Pick<Reading, 'site'> & Partial<Reading>,
  earlier: readonly PlannedFile[],
  edits: readonly FileEdit[],
  ownership: JournalState['marks'],
): PlannedFile[] {
  const realOf = memoized(realPathOf);
  const planned = new Map(earlier.map((file) => [file.realPath, file]));
  for (const [realPath, asked] of groupedBy(new Set(edits), ({ file }) => realOf(file))) {
    // Several changes may ask for the same edit, such as removing one wildcard.
    const own = [...new Map(asked.map((edit) => [keyOf(edit), edit])).values()];
    const { file: path = realPath, seed = setup?.seed, reachesTeam = setup?.reachesTeam(path) ?? false } = own[0] ?? {};
    const [before, ownershipBefore] = [site.files.text(path), ownership[realPath] ?? []];
    const sofar = planned.get(realPath) ?? { ...before, ownership: ownershipBefore, edits: [], inverse: [] };
    try {
      const edited = editText(path, sofar, sofar.ownership, own, seed);
      const steps = { edits: [...sofar.edits, ...own], inverse: [...edited.inverse, ...sofar.inverse] };
      planned.set(realPath, { ...edited, ...steps, path, realPath, reachesTeam, before, seed, ownershipBefore });
    } catch (error) {
      if (!(error instanceof EditConflict)) throw error;
      throw new TareError('refused', `${path} cannot take this change: ${error.message}. Mend that and try again.`);
    }
  }
  return [...planned.values()].filter(({ text, before }) => text !== before.text);
}

/** They are a courtesy, so one that cannot be written does not hold up the change. */
export function withCompanions(
  reading: Reading,
  files: PlannedFile[],
  ownership: JournalState['marks'],
): PlannedFile[] {
  const edits = files
    .filter(({ before, text }) => before.text === null || text === null)
    .flatMap(({ path, text }) => reading.setup.companionEdits?.(path, text === null ? 'delete' : 'create') ?? []);
  return planFiles(
    reading,
    files,
    edits.filter(({ file }) => !writeObstacle(file, reading.site.files)),
    ownership,
  );
}
