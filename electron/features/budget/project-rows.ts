// Each project's row: its request, its budgets' verdicts, and how its servers and plugins stand.

import type { BudgetCheck } from '../../../shared/budget/check.ts';
import { exposureOf, type Usage } from '../../../shared/budget/usage.ts';
import { ownScopeIn } from '../../../shared/changes/cells.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatPlace } from '../../../shared/inventory/format.ts';
import type { KnownProject, ProjectRow } from '../../../shared/projects.ts';
import { isPartial, requestParts } from '../../../shared/totals/parts.ts';
import { sentenceOf } from '../../base/errors.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';
import type { Wishes } from '../../engine/read/choose-target.ts';
import type { ConnectOptions, Engine, PricedReading } from '../../engine/read/engine.ts';
import { standingsIn } from '../../engine/read/standings.ts';
import { type Target, targetIn } from '../../engine/read/target.ts';
import { toolUseIn } from '../../engine/read/tool-use.ts';
import { preferencesIn } from '../../engine/stores/settings.ts';
import { readTeamFile } from '../../engine/stores/team-file.ts';
import type { UsageByProject } from '../../engine/usage/read-usage.ts';
import { budgetsFor } from './budgets.ts';
import { checkOf, measure } from './measurement.ts';
import { DEFAULT_MAX_AGE_HOURS, HOUR_MS } from './status.ts';

export const DEFAULT_ROW: KnownProject = { path: NEW_PROJECTS, worktrees: [] };

export interface Survey {
  engine: Engine;
  /** The client, and how to count for it. */
  target: Target;
  /** What decides the client of a team's budget. */
  choices: Omit<Wishes, 'project'>;
  history?: UsageByProject;
  /** The ids of skills and tools that have a column too. */
  extra?: readonly string[];
}

async function budgetsIn({ engine, choices }: Survey, open: PricedReading): Promise<BudgetCheck[]> {
  const { site, target } = open;
  const checks: BudgetCheck[] = [];
  for (const found of budgetsFor(engine, { ...choices, project: target.project }, readTeamFile(site))) {
    const held = { ...found, target: (found.owner === 'team' && found.target()) || target };
    checks.push(checkOf(await measure(engine, held, { open, files: site.files })));
  }
  return checks;
}

async function usageIn(
  { history }: Survey,
  { path, worktrees }: KnownProject,
  priced: PricedReading,
): Promise<Usage | null> {
  const here = path === NEW_PROJECTS ? null : await history?.within([path, ...worktrees]);
  return here ? toolUseIn({ here, everywhere: null, warnings: [] }, priced).here : null;
}

async function readRow(survey: Survey, project: KnownProject): Promise<ProjectRow> {
  const { engine, target, extra = [] } = survey;
  const priced = await engine.load(targetIn(engine.environment, target, project.path));
  const { inventory, setup } = priced;
  const weighing = weighSaved(inventory);
  const faults = inventory.problems
    .filter(({ kind }) => kind !== 'notice')
    .map((problem) => `${formatPlace(problem)}: ${problem.message}`);
  const budgets = await budgetsIn(survey, priced).catch((error) => {
    faults.push(sentenceOf(error));
    return [];
  });
  const usage = await usageIn(survey, project, priced);
  const keep = new Set(usage && preferencesIn(engine.settings.read(), project.path).keep);
  return {
    ...project,
    ...(faults.length > 0 && { trouble: { state: 'broken', message: faults.join(' ') } }),
    totals: weighing.totals,
    atLeast: isPartial(inventory, weighing.totals),
    unverified: inventory.unverified,
    followsDefault: project.path !== NEW_PROJECTS && !ownScopeIn(inventory),
    parts: requestParts(inventory, weighing),
    budgets,
    standings: standingsIn({ inventory, usage, keep, prefixOf: prefixesIn(setup) }, extra),
    unconnected: inventory.servers
      .filter(({ starts, untrusted, elsewhere }) => starts && !untrusted && !elsewhere?.doubt)
      .filter(
        ({ name, measuredAt }) => measuredAt === null || budgets.some(({ unmeasured }) => unmeasured.includes(name)),
      )
      .map(({ name }) => name),
    days: usage?.coveredDays ?? null,
    isTelling: usage !== null && exposureOf(usage, []).telling,
  };
}

const NO_FIGURES = {
  totals: null,
  atLeast: true,
  parts: [],
  budgets: [],
  standings: [],
  unconnected: [],
  days: null,
  isTelling: false,
};

/** Never rejects: what goes wrong in one project is that project's state. */
export async function rowOf(survey: Survey, project: KnownProject): Promise<ProjectRow> {
  if (project.trouble) return { ...project, ...NO_FIGURES };
  return readRow(survey, project).catch((error) => ({
    ...project,
    ...NO_FIGURES,
    trouble: { state: 'broken', message: sentenceOf(error) },
  }));
}

/** Lists each server once, in the first project that has no figures for it since `notBefore`. One that waits for trust is passed over. */
export async function connectOnce(
  { engine, target }: Survey,
  projects: readonly KnownProject[],
  options: Pick<ConnectOptions, 'timeoutMs' | 'signal'> & { notBefore?: number },
): Promise<void> {
  const { notBefore = Date.now() - DEFAULT_MAX_AGE_HOURS * HOUR_MS, ...connecting } = options;
  const isOpen = ({ path }: KnownProject): number => Number(path === target.project);
  const failed = new Set<string>();
  for (const { path, trouble } of projects.toSorted((one, other) => isOpen(other) - isOpen(one))) {
    if (options.signal?.aborted) return;
    const load = async (): Promise<PricedReading> => engine.load(targetIn(engine.environment, target, path));
    const priced = trouble ? undefined : await load().catch(() => undefined);
    const due = (priced?.inventory.servers ?? []).filter(
      ({ starts, untrusted, measuredAt, command }) =>
        starts && !untrusted && !failed.has(command) && (measuredAt ?? 0) < notBefore,
    );
    if (!priced || due.length === 0) continue;
    await engine.connect(priced, { ...connecting, servers: due.map(({ name }) => name) });
    // One that fails here would cost its whole timeout again in every project.
    for (const { name, command } of due) {
      const entry = priced.setup.servers.find((server) => server.name === name);
      if (entry && engine.attemptFor(priced.setup, entry)?.outcome !== 'listed') failed.add(command);
    }
  }
}
