// For a client with no history: what the other clients' histories say of its tools and items.
import { DAY_MS, joinedUse, type Usage, type UsageReport, usesOf } from '../../../shared/budget/usage.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { CLIENT_IDS } from '../../clients/index.ts';
import type { Engine, PricedReading, Reading } from '../../engine/read/engine.ts';
import { firstSeen } from '../../engine/read/first-seen.ts';
import { targetOf } from '../../engine/read/target.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';

interface Lender extends Reading {
  report: UsageReport;
}

/** For how many days the lender would have recorded a call of this tool. A server goes by its name. */
function exposureIn({ setup, site, target }: Lender): (tool: Tool) => number {
  const seen = firstSeen(site.environment.dataDir, target, 'servers');
  // Behind the gateway, a call may stand under another tool's name.
  const plain = new Set(setup.servers.filter(({ starts, gateway }) => starts && !gateway).map(({ name }) => name));
  return (tool) =>
    tool.server === null || !plain.has(tool.server) || setup.verdict(tool).offBy
      ? 0
      : Math.floor((Date.now() - (seen?.get(tool.server) ?? 0)) / DAY_MS);
}

/** Every lender's calls count. Only the longest history can show that a tool is unused. */
function joined({ tools, items }: Inventory, lenders: Lender[], where: 'here' | 'everywhere'): Usage | null {
  const histories = lenders
    .flatMap((lender) => {
      const usage = lender.report[where];
      return usage ? [{ lender, usage }] : [];
    })
    .sort((one, other) => other.usage.questions - one.usage.questions);
  const [longest] = histories;
  if (!longest) return null;
  const useOf = (wireName: string, nameIn: (lender: Lender) => string): Usage['tools'] => {
    const uses = histories.flatMap(({ lender, usage }) => usesOf(usage).get(nameIn(lender)) ?? []);
    return uses.length > 0 ? [joinedUse(wireName, uses)] : [];
  };
  const daysOf = exposureIn(longest.lender);
  return {
    ...longest.usage,
    tools: [
      ...tools.flatMap((tool) =>
        tool.server === null ? [] : useOf(tool.wireName, ({ setup }) => setup.wireName(tool)),
      ),
      ...items.flatMap(({ id }) => useOf(id, () => id)),
    ],
    itemKinds: [],
    newcomers: tools.map((tool) => [tool.wireName, daysOf(tool)]),
    borrowedFrom: histories.map(({ lender }) => lender.target.client.title),
  };
}

/** Null where they say nothing of it. It starts no process. */
export async function borrowedUsage(
  engine: Engine,
  { target: own, inventory }: PricedReading,
  days?: number,
): Promise<UsageReport | null> {
  const lenders: Lender[] = [];
  for (const id of CLIENT_IDS.filter((other) => other !== own.client.id)) {
    const target = targetOf(engine.environment, own.project, id, { startsNothing: true });
    const report = await usageOf(engine.environment, target, days);
    // Any tool may have been called in what could not be read.
    if (report.warnings.length > 0) return { here: null, everywhere: null, warnings: report.warnings };
    if (report.everywhere) lenders.push({ ...(await engine.read(target)), report });
  }
  const [here, everywhere] = [joined(inventory, lenders, 'here'), joined(inventory, lenders, 'everywhere')];
  const saysSomething = everywhere?.tools.length || everywhere?.newcomers?.some(([, age]) => age > 0);
  return saysSomething ? { here, everywhere, warnings: [] } : null;
}
