import { once } from '../../shared/base/once.ts';
import { type Change, changeId, isAnySwitch, isSwitch, type Switch } from '../../shared/changes/change.ts';
import { selectionOf } from '../../shared/changes/selection.ts';
import { type Autonomy, type Inventory, type Server, type Tool, toolId } from '../../shared/inventory/inventory.ts';
import { toolsOf, toolsUnderRule, toolWithId } from '../../shared/inventory/tool-index.ts';
import { growthFrom } from '../../shared/totals/growth.ts';
import { conditionalTools } from '../../shared/totals/sums.ts';
import { type Selection, type ToolFigures, type Weighing, weigh } from '../../shared/totals/totals.ts';

/** Flat, so that a line can tell cheaply whether it has changed. */
export interface ToolState extends ToolFigures {
  /** Where its switch stands. */
  on: boolean;
  /** The draft changes it. */
  pending: boolean;
  /** It moved because another switch did. */
  follows: boolean;
  serverOff: boolean;
  autonomy: Autonomy;
  autonomyPending: boolean;
  /** The client can be told to do otherwise when it is called. */
  hasAlternative: boolean;
  /** How much larger the request gets when it is switched off. */
  offAdds: number;
}

/** The inventory with the draft laid over it. */
export interface DraftedInventory {
  inventory: Inventory;
  /** As the files stand. */
  saved: Weighing;
  drafted: Weighing;
  selection: Selection;
  /** Any other tool counts in a tally just as it does with no draft. */
  touched: ReadonlySet<Tool>;
  stateOf(tool: Tool): ToolState;
  isOn(server: Server): boolean;
  newToolsOf(server: Server): Server['newTools'];
  /** Servers that are on and have no figures. */
  unknown: Server[];
}

export const isSame = <Flat extends object>(a: Flat, b: Flat): boolean =>
  (Object.keys(a) as (keyof Flat)[]).every((key) => a[key] === b[key]);

export const isSwitchable = (tool: Tool, state: ToolState): boolean => !tool.fixed && !state.serverOff;

/** A switch for many tools leaves a loader alone, since without it every tool is sent whole. */
export const goesWithOthers = (tool: Tool, state: ToolState): boolean => !tool.loader && isSwitchable(tool, state);

export const isLocked = (tool: Tool, state: ToolState): boolean => !isSwitchable(tool, state) || state.follows;

export const isAdjustable = (tool: Tool, state: ToolState): boolean =>
  state.on && !tool.fixed && !state.follows && state.hasAlternative;

/** By rule, since tools that share one move together. */
function draftedAutonomy(inventory: Inventory, changes: readonly Change[]): Map<string | undefined, Autonomy> {
  const wanted = changes.filter((change) => change.kind === 'autonomy');
  return new Map(wanted.map((change) => [toolWithId(inventory, toolId(change))?.ruleName, change.autonomy]));
}

const savedWeighing = once((inventory: Inventory) => weigh(inventory, selectionOf(inventory), []));

/** A server that is switched off by denying its tools still starts, and still sends its instructions. */
function selectionWith(inventory: Inventory, changes: readonly Change[], effects: readonly Switch[]): Selection {
  const denied = new Set(effects.map((effect) => (effect.kind === 'tool' && !effect.enabled ? effect.server : null)));
  const direct = changes.filter((change) => change.kind !== 'server' || change.enabled || !denied.has(change.name));
  return selectionOf(inventory, [...direct, ...effects]);
}

/** The tools that these changes name, and those that share a rule with them. */
function toolsNamedIn(inventory: Inventory, changes: readonly Change[]): Tool[] {
  const ids = changes.filter(({ kind }) => kind === 'tool').map(changeId);
  const adjusted = changes.filter((change) => change.kind === 'autonomy').map(toolId);
  const named = [...ids, ...adjusted].flatMap((id) => toolWithId(inventory, id)?.ruleName ?? []);
  return [...new Set(named)].flatMap((rule) => toolsUnderRule(inventory, rule));
}

/** The tools whose figures a draft may change without naming them. */
function toolsReached(inventory: Inventory, switches: readonly Switch[], saved: Weighing, drafted: Weighing): Tool[] {
  if (saved === drafted) return [];
  if (saved.defers !== drafted.defers) return inventory.tools;
  const winners = [...(saved.winners ?? []), ...(drafted.winners ?? [])];
  return [
    ...switches.flatMap((change) => (change.kind === 'server' ? toolsOf(inventory, change.name) : [])),
    ...conditionalTools(inventory).filter((tool) => !isSame(saved.figures(tool), drafted.figures(tool))),
    ...winners.filter((tool) => saved.winners?.has(tool) !== drafted.winners?.has(tool)),
  ];
}

export function draftedOf(
  inventory: Inventory,
  drafts: readonly Change[],
  sideEffects: readonly Switch[],
): DraftedInventory {
  const changes = drafts.filter(isAnySwitch).filter(({ project }) => project === undefined);
  const asked = new Set(changes.map(changeId));
  const effects = sideEffects.filter((effect) => !asked.has(changeId(effect)));
  const ownSelection = selectionOf(inventory, changes);
  const selection = effects.length > 0 ? selectionWith(inventory, changes, effects) : ownSelection;
  const saved = savedWeighing(inventory);
  const withPlugins = inventory.servers
    .filter(({ parent }) => parent && selection.items?.get(parent) === false)
    .map(({ name }): Switch => ({ kind: 'server', name, enabled: false }));
  const switches = [...changes.filter(isSwitch), ...effects, ...withPlugins];
  const named = toolsNamedIn(inventory, [...drafts, ...effects]);
  const moved = named.filter((tool) => selection.tools.has(tool.id) !== tool.enabled);
  const drafted = changes.length + effects.length > 0 ? weigh(inventory, selection, moved) : saved;
  const autonomy = draftedAutonomy(inventory, drafts);
  const growthOf = growthFrom(inventory, selection, drafted, moved);

  const serversOn = new Map(inventory.servers.map((server) => [server.name, server.enabled]));
  for (const change of switches) if (change.kind === 'server') serversOn.set(change.name, change.enabled);

  return {
    inventory,
    saved,
    drafted,
    selection,
    touched: new Set([...named, ...toolsReached(inventory, switches, saved, drafted)]),
    unknown: inventory.servers.filter((server) => selection.servers.has(server.name) && server.measuredAt === null),
    isOn: (server: Server): boolean => serversOn.get(server.name) === true,
    newToolsOf({ name, newTools }: Server): Server['newTools'] {
      const change = drafts.filter((other) => other.kind === 'new-tools').find((other) => other.name === name);
      return change ? (change.enabled ? 'on' : 'off') : newTools;
    },
    stateOf(tool: Tool): ToolState {
      const serverOff = tool.server !== null && serversOn.get(tool.server) === false;
      const selected = selection.tools.has(tool.id);
      const wanted = autonomy.size > 0 ? autonomy.get(tool.ruleName) : undefined;
      // Named one by one, since a spread is slow and a tally asks this of thousands of tools.
      const { sent, unmet, form, tokens, upfront } = drafted.figures(tool);
      return {
        sent,
        unmet,
        form,
        tokens,
        upfront,
        on: selected && !serverOff,
        pending: !serverOff && selected !== tool.enabled,
        follows: selection !== ownSelection && !serverOff && selected !== ownSelection.tools.has(tool.id),
        serverOff,
        autonomy: wanted ?? tool.autonomy,
        hasAlternative: inventory.autonomyChoices.includes(tool.autonomy === 'runs' ? 'asks' : 'runs'),
        autonomyPending: wanted !== undefined,
        offAdds: growthOf(tool),
      };
    },
  };
}

/** With no draft. */
export const undrafted = once((inventory: Inventory) => draftedOf(inventory, [], []));
