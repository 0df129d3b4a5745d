// What a draft does in each project that it reaches, by a fresh reading of each.

import { type Cell, isCell, positionIn, subjectOf } from '../../../shared/changes/cells.ts';
import { type AnySwitch, type Change, labelOf } from '../../../shared/changes/change.ts';
import type { ProjectOutcome } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { baseName } from '../../../shared/inventory/paths.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { requestParts } from '../../../shared/totals/parts.ts';
import { firstBy } from '../../base/collections.ts';
import { inOtherCheckouts, isWithin } from '../../clients/kit/config/folders.ts';
import type { Projects } from '../plan/projects.ts';
import type { Plan } from '../plan/stage.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { projectName } from '../read/target.ts';
import { type Side, sideOf } from './side.ts';

interface Reached {
  reading: PricedReading;
  before: Side;
  after: Side;
}

const isOn = ({ inventory }: Side, subject: AnySwitch): boolean => positionIn(inventory, subject) === true;

/** The innermost project in whose folder a file lies. The user's own files are no project's, though home may be one. */
function ownerOf(file: string, { all }: Projects): string | undefined {
  const holders = all.filter(({ site, target }) => isWithin(target.project, file, site.environment.platform));
  const folders = holders.map(({ target }) => target.project).sort((one, other) => other.length - one.length);
  return folders.find((folder) => folder !== all[0]?.site.environment.home);
}

function stayingOn(cells: readonly Cell[], reached: readonly Reached[]): string[] {
  return cells
    .filter(
      (cell) =>
        cell.project === NEW_PROJECTS &&
        !reached.some(({ reading, after }) => reading.target.isNew && isOn(after, cell)),
    )
    .flatMap((cell) => {
      const asked = new Set(
        cells.filter((other) => subjectOf(other) === subjectOf(cell)).map(({ project }) => project),
      );
      const left = reached.filter(({ reading, after }) => !asked.has(projectName(reading.target)) && isOn(after, cell));
      const names = formatList(left.map(({ reading }) => baseName(reading.target.project)));
      return left.length === 0 ? [] : [`In ${names}, the project's own setting keeps ${labelOf(cell).subject} on.`];
    });
}

/** A project's exception to a rule for all grants nothing new, so a tool that ran may have to ask. */
function nowAsking(subjects: readonly AnySwitch[], { reading, before, after }: Reached): string[] {
  const asking = subjects.filter((subject) => {
    const [was, now] = [before, after].map(({ inventory }) => toolWithId(inventory, subjectOf(subject)));
    return now?.enabled && was?.autonomy === 'runs' && now.autonomy === 'asks';
  });
  const names = formatList(asking.map(({ name }) => name));
  return names === '' ? [] : [`In ${baseName(reading.target.project)}, ${names} will ask before each call.`];
}

/** A file that git tracks is another file in each checkout. */
function unreachedWorktrees({ reading }: Reached, plan: Plan, projects: Projects): string[] {
  const { project } = reading.target;
  const shared = plan.files.filter(({ path, reachesTeam }) => reachesTeam && ownerOf(path, projects) === project);
  const others = shared.length > 0 ? inOtherCheckouts(reading.site) : [];
  const files = formatList(shared.map(({ path }) => baseName(path)));
  return others.length === 0
    ? []
    : [
        `Each checkout of ${baseName(project)} has its own ${files}, so ${formatList(others)} will follow only once git brings the change there.`,
      ];
}

export async function outcomesOf(
  engine: Engine,
  projects: Projects,
  plan: Plan,
  changes: readonly Change[],
): Promise<{ outcomes: ProjectOutcome[]; notes: string[] }> {
  const cells = changes.filter(isCell);
  const subjects = [...firstBy(cells, subjectOf).values()].map(({ project: _project, ...subject }) => subject);
  const reached: Reached[] = [];
  for (const reading of projects.all) {
    const { inventory } = await engine.price(plan.after(reading));
    reached.push({ reading, before: sideOf(reading.inventory), after: sideOf(inventory) });
  }
  const owners = new Map(plan.files.map(({ path }) => [path, ownerOf(path, projects)]));
  const outcomes = reached.map(
    ({ reading: { target }, before, after }): ProjectOutcome => ({
      path: projectName(target),
      before: before.weighing.totals,
      after: after.weighing.totals,
      parts: requestParts(after.inventory, after.weighing),
      moved: subjects
        .filter((subject) => isOn(before, subject) !== isOn(after, subject))
        .map((subject) => ({ ...subject, enabled: isOn(after, subject) })),
      files: [...owners].filter(([, owner]) => owner === target.project).map(([file]) => file),
    }),
  );
  return {
    outcomes: outcomes
      .filter(({ before, after, moved, files }) => moved.length + files.length > 0 || before.request !== after.request)
      .sort((one, other) => (one.path < other.path ? -1 : 1)),
    notes: [
      ...stayingOn(cells, reached),
      ...reached.flatMap((one) => [...nowAsking(subjects, one), ...unreachedWorktrees(one, plan, projects)]),
    ],
  };
}
