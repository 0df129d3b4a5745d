import type { Entry } from '../../files/journal.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import type { Engine } from '../read/engine.ts';
import { targetOf } from '../read/target.ts';
import { breachesOf } from './breaches.ts';
import type { Drift } from './drift.ts';
import { loosens } from './drift.ts';

/**
 * Why an undo may not be written, if so. It may move the tools of the servers that its change named, and no others. It
 * only puts back what stood in a file, so that is not searched for secrets.
 */
export async function breachOfUndo(engine: Engine, entry: Entry, files: PlannedFile[]): Promise<string | undefined> {
  const choices = { clientVersion: entry.about?.version || undefined, startsNothing: true };
  const target = targetOf(engine.environment, entry.project, entry.client, choices);
  const before = await engine.load({ ...target, rowless: true });
  const site = { ...before.site, files: before.site.files.again(files) };
  const after = { target, site, setup: target.client.read(site, target.version) };
  const everyServer = [
    null,
    ...before.setup.servers.map(({ name }) => name),
    ...after.setup.servers.map(({ name }) => name),
  ];
  const servers = new Set(entry.about?.servers ?? everyServer);
  const allows = (drift: Drift): boolean => !loosens(drift) || servers.has(drift.tool.server);
  return breachesOf(before, { files, after }, { allows, servers: new Set(everyServer), consents: [] })[0]?.cause;
}
