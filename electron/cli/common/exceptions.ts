// `--except`: one position by default, and the other in some projects.
import { type Cell, ownScopeIn, positionIn } from '../../../shared/changes/cells.ts';
import type { AnySwitch } from '../../../shared/changes/change.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { projectAround } from '../../clients/kit/config/folders.ts';
import { isWholeServer, topicsIn } from '../../engine/gate/topics.ts';
import { knownProjects } from '../../engine/read/known-projects.ts';
import { projectFolder } from '../../engine/read/target.ts';
import type { Context } from './context.ts';

/** The folders as the list of projects has them. */
export const exceptedIn = ({ engine }: Pick<Context, 'engine'>, folders: readonly string[]): string[] => [
  ...new Set(folders.map((folder) => projectAround(engine.siteOf(projectFolder(engine.environment, folder))))),
];

/** A server that has moved out of the user scope is known only in the projects that have it. */
export async function whereKnown(
  context: Context,
  server: string | undefined,
  excepted: readonly string[],
): Promise<Context> {
  const { engine, target } = context;
  const has = async (project: string): Promise<boolean> =>
    (await engine.read({ ...target, project })).setup.servers.some(({ name }) => name === server);
  if (server === undefined || (await has(target.project))) return context;
  const others = (await knownProjects(engine, target.project))
    .filter(({ trouble }) => !trouble)
    .map(({ path }) => path);
  for (const project of [...excepted, ...others])
    if (await has(project)) return { ...context, target: { ...target, project } };
  return context;
}

/** An earlier exception that is not named again ends, unless that would take an edit of its team's file. */
export async function withExceptions(
  { engine, target }: Context,
  changes: readonly AnySwitch[],
  excepted: readonly string[],
): Promise<Cell[]> {
  const cells = changes.flatMap((change): Cell[] => [
    { ...change, project: NEW_PROJECTS },
    ...excepted.map((project) => ({ ...change, project, enabled: !change.enabled })),
  ]);
  for (const { path: project, trouble } of await knownProjects(engine, target.project)) {
    if (trouble || excepted.includes(project)) continue;
    const inventory = (await engine.load({ ...target, project }).catch(() => undefined))?.inventory;
    if (!inventory || ownScopeIn(inventory)?.reachesTeam !== false) continue;
    const differing = changes.filter((change) => positionIn(inventory, change) === !change.enabled);
    cells.push(...differing.map((change) => ({ ...change, project })));
  }
  return cells;
}

/** Whether a change that still stands took the server's entry out of the user scope, and into projects. */
export function hasMoved({ engine, target }: Context, server: string): boolean {
  return (engine.journal.readIfSound()?.entries ?? []).some((entry) => {
    const places = topicsIn(entry).filter((topic) => topic.server === server && isWholeServer(topic));
    const spans = places.some(({ project }) => project === null) && places.some(({ project }) => project !== null);
    return spans && !entry.undone && entry.client === target.client.id;
  });
}
