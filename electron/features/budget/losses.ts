// What some changes take away beyond what they name.
import { callsOf, type Named, namesOfItem } from '../../../shared/budget/usage.ts';
import { type Change, changeId, serverOf } from '../../../shared/changes/change.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import type { Inventory, Rule, Tool } from '../../../shared/inventory/inventory.ts';
import { itemWithId } from '../../../shared/inventory/items.ts';
import { toolsOf, toolWithId } from '../../../shared/inventory/tool-index.ts';
import type { Trial, Trials } from './trials.ts';

function subjectOf(inventory: Inventory, change: Change): { offBy?: Rule | null; names: readonly Named[] } {
  if (change.kind === 'server')
    return { offBy: serverIn(inventory, change.name)?.offBy, names: toolsOf(inventory, change.name) };
  const [tool, item] = [toolWithId(inventory, changeId(change)), itemWithId(inventory, changeId(change))];
  return { offBy: (tool ?? item)?.offBy, names: tool ? [tool] : item ? namesOfItem(inventory, item) : [] };
}

/** Switches that only a setting for all projects can hold, of things that only the other projects use. */
export function reachingOthers<Own extends Change>(trials: Trials, trial: Trial, changes: readonly Own[]): Own[] {
  const { here, everywhere } = trials.usage;
  return changes.filter((change) => {
    if (subjectOf(trial.inventory, change).offBy?.scope !== 'user') return false;
    const { names } = subjectOf(trials.inventory, change);
    return callsOf(everywhere, names) > callsOf(here, names);
  });
}

/** Whether something that `isNeeded` leaves the request, as subagents do with the built-in that starts them. */
export function loses(
  { inventory: before }: Trials,
  { inventory: after }: Trial,
  isNeeded: (one: Named & { id: string }) => boolean,
): boolean {
  const isSent = (inventory: Inventory, tool: Tool | undefined): boolean =>
    tool !== undefined && weighSaved(inventory).figures(tool).sent;
  // A server's own tools are left out: they go only where they are named, and Slim gives them other forms.
  const tools = toolsOf(before, null).filter(
    (tool) => !tool.loader && isSent(before, tool) && !isSent(after, toolWithId(after, tool.id)),
  );
  const items = before.items.filter(({ id, upfront }) => upfront && !itemWithId(after, id)?.upfront);
  return [...tools, ...items.map(({ id }) => ({ id, wireName: id }))].some(isNeeded);
}

/** Without what is about a server that goes off anyway. */
export function withoutMoot({ inventory }: Trials, changes: Change[]): Change[] {
  const ids = new Set(changes.map(changeId));
  const isMoot = (change: Change): boolean => {
    const name = serverOf(change);
    if (!name) return false;
    const stops = change.kind !== 'server' && ids.has(changeId({ kind: 'server', name, enabled: false }));
    return stops || ids.has(serverIn(inventory, name)?.parent ?? '');
  };
  return [...new Map(changes.map((change) => [changeId(change), change])).values()].filter((one) => !isMoot(one));
}
