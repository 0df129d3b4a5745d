import { once } from '../base/once.ts';
import { wordsOf } from '../base/rows.ts';
import type { Change, Switch } from '../changes/change.ts';
import type { LoadingChoice } from '../changes/draft.ts';
import { formatList, plural } from '../inventory/format.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import { type Selection, weigh } from '../totals/totals.ts';
import type { TotalName } from './budget.ts';
import { formatCoverage, type Usage, usesOf } from './usage.ts';

export interface Advice {
  id: string;
  title: string;
  detail: string;
  saves: number;
  /** The button's label, and what it adds to the draft. */
  action: string;
  changes: Change[];
}

export interface AdviceInput {
  inventory: Inventory;
  selection: Selection;
  total: TotalName;
  usage: Usage | null;
  keep: ReadonlySet<string>;
  loading: readonly LoadingChoice[];
}

/** How much two descriptions must share, of all their words, for tools of one name to count as alike. */
const ALIKE = 0.25;

const stems = (text: string): string[] => wordsOf(text).map((word) => word.replace(/(?<=...)s$/, ''));

function overlap(a: Tool, b: Tool): number {
  const [first, second] = [summaryWords(a), summaryWords(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared || 1);
}

/** Cutting thousands of names into words takes longer than all the rest of the advice. */
const nameKeyOf = once(({ server, name }: Tool): string => {
  const ownName = stems(server ?? '');
  return `name ${stems(name)
    .filter((word) => !ownName.includes(word))
    .sort()
    .join(' ')}`;
});
const summaryWords = once(({ summary }: Tool) => new Set(stems(summary)));

/** Pairs of tools on different servers with the same words in their names, or the same description. */
function nearDuplicates(tools: readonly Tool[]): [Tool, Tool][] {
  const firsts = new Map<string, Tool>();
  return tools.flatMap((tool): [Tool, Tool][] => {
    const byName = nameKeyOf(tool);
    const keys = tool.summary.length > 30 ? [byName, `text ${tool.summary}`] : [byName];
    const twin = keys
      .map((key) => firsts.get(key))
      .find((other) => other && other.server !== tool.server && overlap(other, tool) >= ALIKE);
    for (const key of keys) if (!firsts.has(key)) firsts.set(key, tool);
    return twin ? [[twin, tool]] : [];
  });
}

/** What a person could do, with what it saves in the total that their budget is held against. The largest first. */
export function adviceFor({ inventory, selection, total, usage, keep, loading }: AdviceInput): Advice[] {
  const moved = inventory.tools.filter(({ id, enabled }) => selection.tools.has(id) !== enabled);
  const { totals, figures } = weigh(inventory, selection, moved);
  const sent = inventory.tools.filter((tool) => tool.server !== null && tool.tokens !== null && figures(tool).sent);
  const uses = usage && usesOf(usage);
  const callsOf = (tools: readonly Tool[]): number =>
    tools.reduce((sum, tool) => sum + (uses?.get(tool.wireName)?.calls ?? 0), 0);
  const savingWithout = (server: string | null, tools: Tool[] = []): number => {
    const [on, servers] = [new Set(selection.tools), new Set(selection.servers)];
    for (const { id } of tools) on.delete(id);
    if (server !== null) servers.delete(server);
    const differing = [...new Set([...moved, ...tools])].filter(({ id, enabled }) => on.has(id) !== enabled);
    return totals[total] - weigh(inventory, { tools: on, servers }, differing).totals[total];
  };

  const idleServers = inventory.servers.flatMap(({ name }): Advice[] => {
    const own = toolsOf(inventory, name);
    if (!usage || !sent.some((tool) => tool.server === name) || callsOf(own) > 0 || own.some(({ id }) => keep.has(id)))
      return [];
    const detail = `None of its ${plural(own.length, 'tool')} was called in ${formatCoverage(usage)}.`;
    const changes: Switch[] = [{ kind: 'server', name, enabled: false }];
    return [
      {
        id: `idle ${name}`,
        title: `${name} was never called`,
        detail,
        saves: savingWithout(name),
        action: 'Switch off',
        changes,
      },
    ];
  });

  const byServers = new Map<string, [Tool, Tool][]>();
  for (const pair of nearDuplicates(sent)) {
    const key = JSON.stringify(pair.map(({ server }) => server));
    byServers.set(key, [...(byServers.get(key) ?? []), pair]);
  }
  const duplicates = [...byServers].map(([key, pairs]): Advice => {
    const [first, second] = [pairs.map(([tool]) => tool), pairs.map(([, tool]) => tool)];
    const [staying, going] = callsOf(second) > callsOf(first) ? [second, first] : [first, second];
    const tools = going.filter(({ id }) => !keep.has(id));
    return {
      id: `alike ${key}`,
      title: `${going[0]?.server} repeats ${plural(pairs.length, 'tool')} of ${staying[0]?.server}`,
      detail: `Alike in name and description: ${formatList(going.map(({ name }) => name))}. They may still reach different data.`,
      saves: savingWithout(null, tools),
      action: `Switch off in ${going[0]?.server}`,
      changes: tools.map(({ server, name }) => ({ kind: 'tool', server, name, enabled: false })),
    };
  });

  const settings = loading.map(({ option, before, after }): Advice => {
    const { id, label, enabled, effect } = option;
    return {
      id: `loading ${id}`,
      title: `Turn ${enabled ? 'off' : 'on'} ${label}`,
      detail: `${effect} Every tool stays within the model's reach.`,
      saves: after ? before[total] - after[total] : 0,
      action: `Turn ${enabled ? 'off' : 'on'}`,
      changes: [{ kind: 'loading', name: id, enabled: !enabled }],
    };
  });
  return [...idleServers, ...duplicates, ...settings]
    .filter(({ saves }) => saves > 0)
    .sort((a, b) => b.saves - a.saves);
}
