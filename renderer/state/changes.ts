import { type Cell, isCell, subjectOf } from '../../shared/changes/cells.ts';
import {
  type AnySwitch,
  type Change,
  changeId,
  isAnySwitch,
  isSwitch,
  kindOf,
  serverOf,
} from '../../shared/changes/change.ts';
import type { Draft } from '../../shared/changes/draft.ts';
import type { EntryChange } from '../../shared/changes/entry.ts';
import { NEW_PROJECTS, serverIn } from '../../shared/changes/kind.ts';
import { selectionOf } from '../../shared/changes/selection.ts';
import { type Inventory, isOffOnlyHere, type Server, type Tool, toolId } from '../../shared/inventory/inventory.ts';
import { hasArrived, toolsUnderRule, toolWithId } from '../../shared/inventory/tool-index.ts';

export type SavedEntry = Exclude<EntryChange, { action: 'remove' | 'copy' }>;
export type ArrivingEntry = Extract<EntryChange, { action: 'add' | 'copy' }>;

export const isArriving = (change: EntryChange): change is ArrivingEntry =>
  change.action === 'add' || change.action === 'copy';

export const entriesIn = (changes: readonly Change[]): EntryChange[] =>
  changes.filter((change) => change.kind === 'entry');

/** Moves tools' switches. A switch that is moved back leaves no change behind. */
export function withTools(
  inventory: Inventory,
  changes: readonly Change[],
  tools: readonly Tool[],
  wanted: (tool: Tool) => boolean,
): Change[] {
  const movable = tools.filter((tool) => !tool.fixed);
  // Tools that share a rule switch together, so the newest wish replaces any for the others.
  const rules = new Set(movable.map((tool) => tool.ruleName));
  const replaced = new Set([...rules].flatMap((rule) => toolsUnderRule(inventory, rule).map((tool) => tool.id)));
  const differs = (tool: Tool): boolean => wanted(tool) !== tool.enabled || hasArrived(inventory, tool);
  const anyDiffers = movable.some(differs);
  const added = movable
    .filter((tool) => differs(tool) || (anyDiffers && isOffOnlyHere(tool)))
    .map((tool): Change => ({ kind: 'tool', server: tool.server, name: tool.name, enabled: wanted(tool) }));
  return [...changes.filter((change) => !replaced.has(changeId(change))), ...added];
}

export function withServer(changes: readonly Change[], server: Server, enabled: boolean): Change[] {
  const change: Change = { kind: 'server', name: server.name, enabled };
  const others = without(changes, [change]);
  return enabled === server.enabled ? others : [...others, change];
}

/** A server has one entry change at a time. */
export const withEntry = (changes: readonly Change[], entry: EntryChange): Change[] => [
  ...without(changes, [entry]),
  entry,
];

export function without(changes: readonly Change[], unwanted: readonly Change[]): Change[] {
  const ids = new Set(unwanted.map(changeId));
  return changes.filter((change) => !ids.has(changeId(change)));
}

/** A change replaces those to the same thing, and to any tool that shares its rule. */
export function withChanges(inventory: Inventory, changes: readonly Change[], added: readonly Change[]): Change[] {
  const ruleOf = (change: Change): string => {
    const { server = null, tool: name } = kindOf(change).subjects(change);
    const rule = name !== undefined && toolWithId(inventory, toolId({ server, name }))?.ruleName;
    return rule && change.project === undefined ? `${change.kind} rule:${rule}` : changeId(change);
  };
  const replaced = new Set(added.map(ruleOf));
  return [...changes.filter((change) => !replaced.has(ruleOf(change))), ...added];
}

function isForWiderScope(inventory: Inventory, change: Change): boolean {
  if (!isSwitch(change) || change.enabled) return false;
  const saved = change.kind === 'tool' ? toolWithId(inventory, toolId(change)) : serverIn(inventory, change.name);
  return saved !== undefined && isOffOnlyHere(saved);
}

/** Leaves out the changes that are true or moot. Of those whose subject is gone, only the `known` ones stay, and wait for it. */
export function stillWanted(
  inventory: Inventory,
  changes: readonly Change[],
  known: ReadonlySet<Change> = new Set(),
): Change[] {
  const selection = selectionOf(inventory, changes.some(({ kind }) => kind === 'autonomy') ? changes : []);
  const stopped = new Set(
    changes.map((change) => change.kind === 'server' && !change.enabled && !change.project && change.name),
  );
  const staysOn = ({ id, server }: Tool): boolean =>
    selection.tools.has(id) && (server === null || !stopped.has(server));
  const removed = new Set<unknown>(entriesIn(changes).flatMap(({ action, name }) => (action === 'remove' ? name : [])));
  const isSettled = (change: Change): boolean =>
    (change.kind !== 'entry' && removed.has(serverOf(change))) ||
    (kindOf(change).isSatisfied(change, inventory, staysOn) ?? !known.has(change));
  // This inventory says nothing of another project.
  const open = new Set(changes.filter((change) => change.project !== undefined || !isSettled(change)));
  // The scope may yet be widened, and what is off here must then go off there too.
  const mayWiden = [...open].some((change) => isSwitch(change) && !change.enabled);
  return changes.filter((change) => open.has(change) || (mayWiden && isForWiderScope(inventory, change)));
}

/** Switches as the grid of projects has them. One that names no project is for the open one, or in the user scope for all. */
export function asCells({ scope, byDefault }: Draft, switches: readonly AnySwitch[], open: string): Cell[] {
  return switches.map(({ scope: own, ...change }) => ({
    project: (own ?? (byDefault ? undefined : scope)) === 'user' ? NEW_PROJECTS : open,
    ...change,
  }));
}

/** Where the grid has a say in a switch, a later wish for it joins the grid, so that the two cannot disagree. */
export function besideCells(wishes: readonly Change[], added: readonly Change[], project: string): Change[] {
  const inGrid = new Set(wishes.filter(isCell).map(subjectOf));
  return added.map((change) =>
    isAnySwitch(change) && inGrid.has(subjectOf(change)) ? { project, ...change } : change,
  );
}
