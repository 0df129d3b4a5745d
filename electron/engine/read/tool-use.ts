import { DAY_MS, type ToolUse, type Usage, type UsageReport } from '../../../shared/budget/usage.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { counterOf } from '../../base/counters/counter.ts';
import { BYTES_A_TOKEN } from '../../clients/kit/history/result-size.ts';
import { isOfItem, itemUsesIn } from '../usage/item-uses.ts';
import { byOperation } from '../usage/operations.ts';
import type { PricedReading } from './engine.ts';
import { firstSeen, writtenAt } from './first-seen.ts';

const daysSince = (then: number, now: number): number => Math.max(0, Math.floor((now - then) / DAY_MS));

/** Each server's tool, with the whole days for which the client has had it. */
function agesIn({ inventory, site, target }: PricedReading, now: number): [string, number][] {
  const seen = firstSeen(site.environment.dataDir, target, 'servers');
  return inventory.servers.flatMap(({ name: server, update, starts }) => {
    // One that is on and was never seen so comes with the draft.
    const since = seen?.get(server) ?? (seen && starts ? now : 0);
    const added = new Map(update?.added.map(({ name }) => [name, update.at]));
    return toolsOf(inventory, server).map(({ name, wireName }): [string, number] => {
      const came = Math.max(since, added.get(name) ?? 0);
      return [wireName, daysSince(came, now)];
    });
  });
}

function itemAgesIn({ inventory, site, target }: PricedReading, now: number): [string, number][] {
  const seen = firstSeen(site.environment.dataDir, target, 'items');
  return inventory.items
    .filter(({ kind }) => ITEM_LABELS[kind].hasUse)
    .map((item) => [item.id, daysSince(seen?.get(item.id) ?? (seen && item.enabled ? now : writtenAt(item)), now)]);
}

/** A history's estimates are in o200k's tokens. */
function inCounter({ inventory }: PricedReading): (use: ToolUse) => ToolUse {
  const uncounted = (): number => 0;
  const { scale } = counterOf(inventory.counter.id, { o200k: uncounted, qwen: uncounted }, inventory.model.id);
  const scaled = (tokens: number): number => scale({ tokens, chars: tokens * BYTES_A_TOKEN });
  return ({ results, ...use }) =>
    results
      ? { ...use, results: { ...results, tokens: scaled(results.tokens), largest: scaled(results.largest) } }
      : use;
}

/** A history as it bears on this inventory: with each use under its own tool or item, and the new ones marked. */
export function toolUseIn(history: UsageReport, priced: PricedReading): UsageReport {
  if (!history.here && !history.everywhere) return history;
  const ages = [...agesIn(priced, Date.now()), ...itemAgesIn(priced, Date.now())];
  const withItems = itemUsesIn(priced);
  const fitted = (usage: Usage | null): Usage | null => {
    if (!usage) return null;
    const tools = usage.tools.filter((use) => !isOfItem(use)).map(inCounter(priced));
    const whole = withItems(byOperation({ ...usage, tools }, priced), usage.tools.filter(isOfItem));
    return { ...whole, newcomers: ages.filter(([, days]) => days < usage.coveredDays) };
  };
  return { ...history, here: fitted(history.here), everywhere: fitted(history.everywhere) };
}
