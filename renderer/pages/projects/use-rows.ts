import { useEffect, useState } from 'react';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import type { ProjectRow } from '../../../shared/projects.ts';
import { basisOf } from '../../state/basis.ts';
import { failureText } from '../../state/engine.ts';
import { findProjects } from '../../state/projects.ts';
import { type State, useStore } from '../../state/store.ts';

/** A screenful first. Later batches are larger, and still let the window's other requests in between. */
const [FIRST, BATCH] = [10, 25];

export interface Survey {
  /** In the order of the list. Those not yet read are missing. */
  rows: ProjectRow[];
  /** How many there will be, with the default's. */
  count: number;
  isDone: boolean;
  /** Why the list, or the history, could not be read. */
  warnings: string[];
}

const NOT_BEGUN: Survey = { rows: [], count: 0, isDone: false, warnings: [] };

/** What every project's figures may have moved with. */
const occasionOf = ({ view }: State): string =>
  JSON.stringify([
    view?.inventory && basisOf(view.inventory),
    view?.lastChange,
    view?.lastUndone,
    view?.ownBudget?.budget,
  ]);

async function survey(
  extra: string[],
  show: (next: (last: Survey) => Survey) => void,
  signal: AbortSignal,
): Promise<void> {
  const paths = [NEW_PROJECTS, ...(await findProjects()).map(({ path }) => path)];
  const read = async (batch: string[], withUse: boolean): Promise<void> => {
    const { rows, warnings } = await window.tare.surveyProjects({ paths: batch, extra, withUse });
    if (signal.aborted) return;
    show((last) => {
      // A row that is on screen keeps its use until that has been read again.
      const byPath = new Map(
        (withUse ? [...last.rows, ...rows] : [...rows, ...last.rows]).map((row) => [row.path, row]),
      );
      return { rows: paths.flatMap((path) => byPath.get(path) ?? []), count: paths.length, isDone: false, warnings };
    });
  };
  // The history can take seconds to read.
  await read(paths.slice(0, FIRST), false);
  for (let at = 0; at < paths.length && !signal.aborted; at += BATCH) await read(paths.slice(at, at + BATCH), true);
}

/** Reads the rows again after each change, and whenever the person comes back to the window. */
export function useRows(extra: string[]): [Survey, () => void] {
  const occasion = useStore(occasionOf);
  const [round, setRound] = useState(0);
  const [state, show] = useState(NOT_BEGUN);
  useEffect(() => {
    const again = (): void => setRound((last) => last + 1);
    window.addEventListener('focus', again);
    return () => window.removeEventListener('focus', again);
  }, []);
  useEffect(() => {
    const abort = new AbortController();
    const end = (warnings: string[]): void => {
      if (!abort.signal.aborted) show((last) => ({ ...last, isDone: true, warnings: [...last.warnings, ...warnings] }));
    };
    survey(extra, show, abort.signal).then(
      () => end([]),
      (error) => end([failureText(error)]),
    );
    return () => abort.abort();
  }, [extra, occasion, round]);
  return [state, () => setRound((last) => last + 1)];
}
