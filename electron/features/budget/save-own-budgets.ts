import { type Budget, formatBudget, type OwnBudgets, TOTAL_TITLES } from '../../../shared/budget/budget.ts';
import type { FileDiff } from '../../../shared/changes/draft.ts';
import type { FileEdit } from '../../clients/kit/client.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { Target } from '../../engine/read/target.ts';
import { exceptionFolder, NO_SETTINGS, ownBudgetsIn } from '../../engine/stores/settings.ts';
import { saveOwn } from './save.ts';

const sizeOf = (budget: Budget): string => `${formatBudget(budget)} for ${TOTAL_TITLES[budget.total]}`;

function summaryOf({ here, forAll }: Partial<OwnBudgets>, before: OwnBudgets): string {
  if (forAll) return `Set your budget in all projects to ${sizeOf(forAll)}`;
  if (forAll === null) return 'Removed your budget for all projects';
  if (here === 'exempt') return 'Exempted this project from your budget';
  if (here) return `Set your budget to ${sizeOf(here)}`;
  return before.forAll ? 'Put this project under your budget for all projects' : 'Removed your budget';
}

/** In the order that the settings are written in, so that an undo finds the value as it left it. */
const stored = ({ amount, unit, total }: Budget): Budget => ({ amount, unit, total });

/** Changes those of a person's budgets that it is given, as one entry of the journal. Null removes one. */
export function saveOwnBudgets(engine: Engine, target: Target, changed: Partial<OwnBudgets>): Promise<FileDiff[]> {
  const [{ here, forAll }, site] = [changed, engine.siteOf(target.project)];
  // Throws if the file is damaged, so that it is not written over.
  const settings = engine.settings.read();
  const [before, project] = [ownBudgetsIn(settings, site), exceptionFolder(settings, site)];
  const edit = (path: string[], value: Budget | true | null): FileEdit => {
    const place = { file: engine.settings.file, path, seed: NO_SETTINGS, reachesTeam: false };
    if (!value) return { ...place, op: 'delete' };
    return { ...place, op: 'put', value: value === true ? value : stored(value) };
  };
  const edits: FileEdit[] = [];
  if (forAll !== undefined) edits.push(edit(['budgetForAll'], forAll));
  if (here !== undefined)
    edits.push(
      edit(['preferences', project, 'budget'], here === 'exempt' ? null : here),
      edit(['exempt', project], here === 'exempt' || null),
    );
  return saveOwn(engine, target, () => edits, false, summaryOf(changed, before));
}
