import type { Operations, Reply } from '../../../shared/ipc.ts';
import type { KnownProject, ProjectRow } from '../../../shared/projects.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { usageByProject } from '../../engine/read/usage-watch.ts';
import type { UsageByProject } from '../../engine/usage/read-usage.ts';
import type { Survey } from '../../features/budget/project-rows.ts';
import type { SessionParts } from './session-parts.ts';

export type ProjectOperations = Operations<'getProjects' | 'surveyProjects' | 'connectProjects'>;

const surveying = (): Promise<typeof import('../../features/budget/project-rows.ts')> =>
  import('../../features/budget/project-rows.ts');

export function projectOperations({ engine, current, refresh, jobs }: SessionParts): ProjectOperations {
  /** As last found, so that only a folder which has answered is read. */
  let known: KnownProject[] = [];
  /** One reading serves all the rows that follow a list. */
  let history: { client: string; reading: Promise<UsageByProject | undefined> } | undefined;

  const surveyOf = ({ target }: PricedReading): Survey => ({
    engine: engine(),
    target,
    choices: { flags: {}, open: { client: target.client.id } },
  });
  const historyOf = ({ target }: Survey): Promise<UsageByProject | undefined> => {
    if (history?.client !== target.client.id)
      history = { client: target.client.id, reading: usageByProject(engine().environment, target) };
    return history.reading;
  };

  return {
    async getProjects(): Promise<KnownProject[]> {
      const { knownProjects } = await import('../../engine/read/known-projects.ts');
      known = await knownProjects(engine(), engine().environment.home);
      history = undefined;
      return known;
    },
    async surveyProjects({ paths, extra, withUse }): Promise<Reply<'surveyProjects'>> {
      const { DEFAULT_ROW, rowOf } = await surveying();
      const bare = surveyOf(await current());
      const survey = { ...bare, extra, history: withUse ? await historyOf(bare) : undefined };
      const rows: ProjectRow[] = [];
      for (const project of [DEFAULT_ROW, ...known].filter(({ path }) => paths.includes(path)))
        rows.push(await rowOf(survey, project));
      return { rows, warnings: survey.history?.warnings ?? [] };
    },
    async connectProjects(): Promise<Reply<'connectProjects'>> {
      const signal = jobs.start('connectProjects');
      await (await surveying()).connectOnce(surveyOf(await current()), known, { signal });
      return refresh();
    },
  };
}
