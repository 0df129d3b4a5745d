import type { Change } from '../../../shared/changes/change.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { projectFolder } from '../read/target.ts';

/** The projects that a draft names, as their files stand. They all read one set of planned files. */
export interface Projects {
  open: PricedReading;
  /** The open one first. */
  all: PricedReading[];
  of(change: Pick<Change, 'project'>): PricedReading;
}

export async function projectsOf(
  engine: Engine,
  open: PricedReading,
  changes: readonly Pick<Change, 'project'>[],
): Promise<Projects> {
  const others = new Map<string | undefined, PricedReading>();
  for (const name of new Set(changes.flatMap(({ project }) => project ?? []))) {
    const project = projectFolder(engine.environment, name);
    if (project !== open.target.project) others.set(name, await engine.load({ ...open.target, project }));
  }
  return { open, all: [open, ...others.values()], of: ({ project }) => others.get(project) ?? open };
}
