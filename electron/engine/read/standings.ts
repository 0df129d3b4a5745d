// How each server and plugin stands in one project, and any skill or tool that is asked for.
import { itemUseOf } from '../../../shared/budget/item-use.ts';
import { callsOf, exposureOf, type Named, type Usage } from '../../../shared/budget/usage.ts';
import { itemChange } from '../../../shared/changes/item.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, Rule, Server, Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { Standing } from '../../../shared/projects.ts';
import { figuresOfItem } from '../../../shared/totals/items.ts';

interface Known {
  inventory: Inventory;
  usage: Usage | null;
  /** The ids that the person has marked Keep here. */
  keep: ReadonlySet<string>;
  /** What the wire name of each of a server's tools starts with. */
  prefixOf(server: string): string;
}

const managedBy = (offBy: Rule | null): string | null =>
  offBy?.scope === 'managed' ? `${offBy.file} decides it. Ask whoever administers this machine` : null;

function useOf({ usage }: Known, names: readonly Named[], isKept: boolean): Pick<Standing, 'uses' | 'isUnused'> {
  if (!usage || names.length === 0) return { uses: null, isUnused: false };
  const uses = callsOf(usage, names);
  return { uses, isUnused: uses === 0 && !isKept && exposureOf(usage, names).telling };
}

function ofServer(known: Known, { name, enabled, starts, offBy, source, measuredAt }: Server): Standing {
  const { inventory, usage, keep } = known;
  const tools = toolsOf(inventory, name);
  const isKept = keep.has(`server:${name}`) || tools.some(({ id }) => keep.has(id));
  // The history may hold calls of tools that this listing lacks, as after an update.
  const called = usage?.tools.filter(({ wireName }) => wireName.startsWith(known.prefixOf(name))) ?? [];
  const names = new Set([...tools, ...called].map(({ wireName }) => wireName));
  const use = useOf(
    known,
    [...names].map((wireName) => ({ wireName })),
    isKept,
  );
  return {
    subject: { kind: 'server', name, enabled },
    tokens: starts && measuredAt !== null ? (weighSaved(inventory).shares.get(name)?.upfront ?? 0) : null,
    fixed: managedBy(offBy),
    travels: source.scope === 'user' || source.scope === 'local',
    ...(measuredAt === null && called.length === 0 ? { uses: null, isUnused: false } : use),
  };
}

function ofItem({ inventory, usage, keep }: Known, item: Item): Standing {
  const { calls, isUnused, unrecorded } = itemUseOf(inventory, usage, item);
  return {
    subject: itemChange(item, item.enabled),
    tokens: item.enabled ? figuresOfItem(inventory, weighSaved(inventory), item).upfront : null,
    fixed: item.fixed,
    travels: false,
    uses: calls === 0 && unrecorded.length > 0 ? null : calls,
    isUnused: isUnused && !keep.has(item.id),
  };
}

function ofTool(known: Known, tool: Tool): Standing {
  const { id, server, name, enabled, fixed, offBy } = tool;
  const { sent, upfront } = weighSaved(known.inventory).figures(tool);
  return {
    subject: { kind: 'tool', server, name, enabled },
    tokens: sent ? upfront : null,
    fixed: fixed ?? managedBy(offBy),
    travels: false,
    ...useOf(known, [tool], known.keep.has(id)),
  };
}

/** A plugin's server goes with its plugin. `extra` has the ids of skills and tools. */
export function standingsIn(known: Known, extra: readonly string[]): Standing[] {
  const { servers, items, tools } = known.inventory;
  return [
    ...servers.filter(({ parent }) => !parent).map((server) => ofServer(known, server)),
    ...items
      .filter(({ id, kind }) => ITEM_LABELS[kind].isBundle || extra.includes(id))
      .map((item) => ofItem(known, item)),
    ...tools.filter(({ id }) => extra.includes(id)).map((tool) => ofTool(known, tool)),
  ];
}
