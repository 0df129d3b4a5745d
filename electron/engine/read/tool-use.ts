import { DAY_MS, type Usage, type UsageReport } from '../../../shared/budget/usage.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { byOperation } from '../usage/operations.ts';
import type { PricedReading } from './engine.ts';
import { firstSeen } from './first-seen.ts';

/** Each server's tool, with the whole days for which the client has had it. */
function agesIn({ inventory, site, target }: PricedReading, now: number): [string, number][] {
  const seen = firstSeen(site.environment.dataDir, target);
  return inventory.servers.flatMap(({ name: server, update, starts }) => {
    // One that is on and was never seen so comes with the draft.
    const since = seen?.get(server) ?? (seen && starts ? now : 0);
    const added = new Map(update?.added.map(({ name }) => [name, update.at]));
    return toolsOf(inventory, server).map(({ name, wireName }): [string, number] => {
      const came = Math.max(since, added.get(name) ?? 0);
      return [wireName, Math.max(0, Math.floor((now - came) / DAY_MS))];
    });
  });
}

/** A history as it bears on these tools: with calls through a gateway counted for each, and the new ones marked. */
export function toolUseIn(history: UsageReport, priced: PricedReading): UsageReport {
  if (!history.everywhere) return history;
  const ages = agesIn(priced, Date.now());
  const marked = (usage: Usage | null): Usage | null =>
    usage && { ...usage, newcomers: ages.filter(([, days]) => days < usage.coveredDays) };
  const report = byOperation(history, priced);
  return { ...report, here: marked(report.here), everywhere: marked(report.everywhere) };
}
