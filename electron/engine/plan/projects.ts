import type { Change } from '../../../shared/changes/change.ts';
import { findClient } from '../../clients/index.ts';
import type { Reader } from '../../clients/kit/client.ts';
import type { Engine, PricedReading } from '../read/engine.ts';
import { projectFolder } from '../read/target.ts';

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

export async function projectsOf(engine: Engine, priced: PricedReading, changes: readonly Change[]): Promise<Projects> {
  const open = await withSources(priced, changes);
  const others = new Map<string | undefined, PricedReading>();
  for (const name of new Set(changes.flatMap(({ project }) => project ?? []))) {
    const project = projectFolder(engine.environment, name);
    if (project !== open.target.project)
      others.set(name, await withSources(await engine.load({ ...open.target, project }), changes));
  }
  return { open, all: [open, ...others.values()], of: ({ project }) => others.get(project) ?? open };
}
