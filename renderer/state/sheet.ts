import { type Change, changeId, isSwitch, type Switch, selectionOf } from '../../shared/draft.ts';
import { type Autonomy, type Inventory, type Server, type Tool, toolId } from '../../shared/inventory.ts';
import { type Selection, type ToolFigures, type Weighing, weigh } from '../../shared/totals.ts';

/** Flat, so that a memoised line can take it as props and compare it cheaply. */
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
}

/** The inventory with the draft laid over it. */
export interface Sheet {
  inventory: Inventory;
  /** As the files stand. */
  saved: Weighing;
  drafted: Weighing;
  selection: Selection;
  stateOf(tool: Tool): ToolState;
  isOn(server: Server): boolean;
  newToolsOf(server: Server): Server['newTools'];
  /** Servers that are on and have no figures. */
  unknown: Server[];
}

export const isLocked = (tool: Tool, state: ToolState): boolean =>
  Boolean(tool.fixed) || state.serverOff || state.follows;

export const isAdjustable = (tool: Tool, state: ToolState): boolean => state.on && !tool.fixed && !state.follows;

/** By rule, since tools that share one move together. */
function draftedAutonomy({ tools }: Inventory, changes: readonly Change[]): Map<string | undefined, Autonomy> {
  const rules = new Map(tools.map(({ id, ruleName }) => [id, ruleName]));
  const wanted = changes.filter((change) => change.kind === 'autonomy');
  return new Map(wanted.map((change) => [rules.get(toolId(change)), change.autonomy]));
}

/** A server that is switched off by denying its tools still starts, and still sends its instructions. */
function selectionWith(inventory: Inventory, changes: readonly Switch[], effects: readonly Switch[]): Selection {
  const denied = new Set(effects.map((effect) => (effect.kind === 'tool' && !effect.enabled ? effect.server : null)));
  const direct = changes.filter((change) => change.kind === 'tool' || change.enabled || !denied.has(change.name));
  return selectionOf(inventory, [...direct, ...effects]);
}

export function sheetOf(inventory: Inventory, drafts: readonly Change[], sideEffects: readonly Switch[]): Sheet {
  const changes = drafts.filter(isSwitch);
  const asked = new Set(changes.map(changeId));
  const effects = sideEffects.filter((effect) => !asked.has(changeId(effect)));
  const ownSelection = selectionOf(inventory, changes);
  const selection = effects.length > 0 ? selectionWith(inventory, changes, effects) : ownSelection;
  const saved = weigh(inventory, selectionOf(inventory));
  const drafted = changes.length + effects.length > 0 ? weigh(inventory, selection) : saved;
  const autonomy = draftedAutonomy(inventory, drafts);

  const serversOn = new Map(inventory.servers.map((server) => [server.name, server.enabled]));
  for (const change of [...changes, ...effects])
    if (change.kind === 'server') serversOn.set(change.name, change.enabled);

  return {
    inventory,
    saved,
    drafted,
    selection,
    unknown: inventory.servers.filter((server) => selection.servers.has(server.name) && server.measuredAt === null),
    isOn: (server: Server): boolean => serversOn.get(server.name) === true,
    newToolsOf({ name, newTools }: Server): Server['newTools'] {
      const change = drafts.filter((other) => other.kind === 'new-tools').find((other) => other.name === name);
      return change ? (change.enabled ? 'on' : 'off') : newTools;
    },
    stateOf(tool: Tool): ToolState {
      const serverOff = tool.server !== null && serversOn.get(tool.server) === false;
      const selected = selection.tools.has(tool.id);
      return {
        ...drafted.figures(tool),
        on: selected && !serverOff,
        pending: !serverOff && selected !== tool.enabled,
        follows: !serverOff && selected !== ownSelection.tools.has(tool.id),
        serverOff,
        autonomy: autonomy.get(tool.ruleName) ?? tool.autonomy,
        autonomyPending: autonomy.has(tool.ruleName),
      };
    },
  };
}
