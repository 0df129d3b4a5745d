import { isCell } from '../../../shared/changes/cells.ts';
import type { Change } from '../../../shared/changes/change.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { findClient } from '../../clients/index.ts';
import type { Reader } from '../../clients/kit/client.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { targetIn } from '../read/target.ts';

/** The projects that a draft names, as their files stand. They all read one set of planned files. */
export interface Projects {
  open: PricedReading;
  /** The open one first. */
  all: PricedReading[];
  of(change: Pick<Change, 'project'>): PricedReading;
}

async function withSources(priced: PricedReading, changes: readonly Change[]): Promise<PricedReading> {
  const otherReaders = new Map<string, Reader>();
  for (const change of changes) {
    const client = change.kind === 'entry' && change.action === 'copy' ? findClient(change.from.client) : undefined;
    if (client) otherReaders.set(client.id, await client.reader());
  }
  return otherReaders.size > 0 ? { ...priced, otherReaders } : priced;
}

/** A project that cannot be read is passed over, unless a change names it. */
async function unnamed(engine: Engine, { target }: PricedReading, named: readonly string[]): Promise<PricedReading[]> {
  const { knownProjects } = await import('../read/known-projects.ts');
  const readings: PricedReading[] = [];
  for (const { path: project, trouble } of await knownProjects(engine, target.project)) {
    if (trouble || named.includes(project)) continue;
    readings.push(...(await engine.load({ ...target, project }).then(Array.of<PricedReading>, () => [])));
  }
  return readings;
}

/** A switch that names a project may need a change of the default, and that reaches every project. */
export async function projectsOf(engine: Engine, priced: PricedReading, changes: readonly Change[]): Promise<Projects> {
  const open = await withSources(priced, changes);
  const others = new Map<string | undefined, PricedReading>();
  const reachesAll = changes.some(isCell);
  for (const name of new Set([
    ...(reachesAll ? [NEW_PROJECTS] : []),
    ...changes.flatMap(({ project }) => project ?? []),
  ])) {
    const target = targetIn(engine.environment, open.target, name);
    if (target.project !== open.target.project) others.set(name, await withSources(await engine.load(target), changes));
  }
  const named = [open, ...others.values()].map(({ target }) => target.project);
  for (const reading of reachesAll ? await unnamed(engine, open, named) : [])
    others.set(reading.target.project, reading);
  return { open, all: [open, ...others.values()], of: ({ project }) => others.get(project) ?? open };
}
