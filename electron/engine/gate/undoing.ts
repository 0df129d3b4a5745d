import type { Entry } from '../../files/journal.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import { projectsOf } from '../plan/projects.ts';
import { readingWith } from '../plan/stage.ts';
import type { Engine } from '../read/engine.ts';
import { targetOf } from '../read/target.ts';
import { breachesOf } from './breaches.ts';
import { type Drift, loosens } from './drift.ts';

/**
 * Why an undo may not be written, if so. It may move the tools of the servers that its change named, and no others. It
 * only puts back what stood in a file, so that is not searched for secrets.
 */
export async function breachOfUndo(engine: Engine, entry: Entry, files: PlannedFile[]): Promise<string | undefined> {
  const choices = { clientVersion: entry.about?.version || undefined, startsNothing: true };
  const target = targetOf(engine.environment, entry.project, entry.client, choices);
  const open = await engine.load({ ...target, rowless: true });
  const others = (entry.about?.projects ?? []).filter((project) => open.site.files.exists(project));
  const { all } = await projectsOf(
    engine,
    open,
    others.map((project) => ({ project })),
  );
  return all.flatMap((before) => {
    const after = readingWith(files)(before);
    const everyServer = [null, ...[...before.setup.servers, ...after.setup.servers].map(({ name }) => name)];
    const servers = new Set(entry.about?.servers ?? everyServer);
    const allows = (drift: Drift): boolean => !loosens(drift) || servers.has(drift.tool.server);
    return breachesOf(before, { files, after }, { allows, servers: new Set(everyServer), consents: [] });
  })[0]?.cause;
}
