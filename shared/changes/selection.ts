import { once } from '../base/once.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { toolsUnderRule, toolWithId } from '../inventory/tool-index.ts';
import { type Selection, type Weighing, weigh } from '../totals/totals.ts';
import { type Change, changeId, isSwitch } from './change.ts';

const savedSelection = once(
  ({ servers, tools }: Inventory): Selection => ({
    servers: new Set(servers.filter((server) => server.starts).map((server) => server.name)),
    tools: new Set(tools.filter((tool) => tool.enabled).map((tool) => tool.id)),
  }),
);

/** What is on once `changes` are made. */
export function selectionOf(inventory: Inventory, changes: readonly Change[] = []): Selection {
  const saved = savedSelection(inventory);
  if (changes.length === 0) return saved;
  const [servers, tools] = [new Set(saved.servers), new Set(saved.tools)];
  const put = (set: Set<string>, member: string, enabled: boolean): unknown =>
    enabled ? set.add(member) : set.delete(member);
  const wanted = new Map<string, boolean>();
  for (const change of changes.filter(isSwitch)) {
    if (change.project !== undefined) continue;
    if (change.kind === 'tool') wanted.set(changeId(change), change.enabled);
    else put(servers, change.name, change.enabled);
  }
  for (const id of wanted.keys()) {
    const rule = toolWithId(inventory, id)?.ruleName;
    const together = rule === undefined ? [] : toolsUnderRule(inventory, rule);
    // Of wishes for tools that share a rule, the last tool's wins.
    const enabled = wanted.get(together.findLast((tool) => wanted.has(tool.id))?.id ?? id) === true;
    for (const tool of together) if (!tool.fixed) put(tools, tool.id, enabled);
  }
  const items = new Map<string, boolean>();
  for (const change of changes)
    if (change.kind === 'item' && change.project === undefined) items.set(changeId(change), change.enabled);
  for (const { name, parent } of inventory.servers) if (parent && items.get(parent) === false) servers.delete(name);
  return { servers, tools, ...(items.size > 0 && { items }) };
}

/** As the files stand. */
export const weighSaved = once((inventory: Inventory): Weighing => weigh(inventory, savedSelection(inventory)));
