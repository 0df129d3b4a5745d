import { onlyWhereUsed, type ProjectRow } from '../../../shared/projects.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { knownProjects } from '../../engine/read/known-projects.ts';
import { usageByProject } from '../../engine/read/usage-watch.ts';
import { connectOnce, DEFAULT_ROW, rowOf, type Survey } from '../../features/budget/project-rows.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { type Context, openRowlessContext } from '../common/context.ts';
import { type Options, timeoutOf } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { projectJson, projectLines } from '../lines/project-lines.ts';
import { withProgress } from '../terminal/progress.ts';

type ProjectsOptions = Options & ConsentOptions & { keepUsed?: boolean };

async function keepUsed(context: Context, rows: ProjectRow[], options: ProjectsOptions): Promise<number> {
  if (!rows.some(({ days }) => days !== null))
    throw new TareError(
      'unmeasured',
      `${context.target.client.title} has no recent history in these projects, so use is unknown. Name them yourself: tare off SERVER --scope user --except DIR…`,
    );
  const changes = onlyWhereUsed(rows);
  if (changes.length === 0 && !options.json) {
    print([
      'Nothing to switch off: each server and plugin is used where it is on, or the history there is too short to tell.',
    ]);
    return EXIT.done;
  }
  const { writeChanges } = await import('./write.ts');
  return writeChanges(context, await context.engine.load(context.target), changes, options);
}

export async function projects(environment: Environment, options: ProjectsOptions): Promise<number> {
  if (options.trust)
    throw new TareError(
      'usage',
      'Trust is given in one project at a time. Use: tare list --connect --trust --project DIR',
    );
  const context = await openRowlessContext(environment, options);
  const { engine, target } = context;
  const began = Date.now();
  const [known, history] = await Promise.all([
    // No client has ever run in the demo.
    knownProjects(engine, target.project, options.demo ? [target.project] : []),
    usageByProject(engine.environment, target),
  ]);
  const survey: Survey = { engine, target, choices: { flags: {}, open: { client: target.client.id } }, history };
  if (options.connect) {
    const work = connectOnce(survey, known, { timeoutMs: timeoutOf(options), notBefore: began });
    await withProgress(environment, () => 'Connecting each server once', work);
  }
  const rows: ProjectRow[] = [];
  for (const project of [DEFAULT_ROW, ...known]) rows.push(await rowOf(survey, project));
  warn(history?.warnings ?? []);
  if (options.keepUsed) return keepUsed(context, rows, options);

  if (options.json) {
    const [newProjects, ...others] = rows.map(projectJson);
    printJson({ client: target.client.id, session: target.session, newProjects, projects: others });
  } else print(projectLines(rows, { home: engine.environment.home, client: target.client.title }));
  return options.connect && rows.some(({ unconnected }) => unconnected.length > 0) ? EXIT.unmeasured : EXIT.done;
}
