// What a control for many tools does. Each looks at the tools when it is used, so that drawing it does not have to.
import type { AutonomyChange } from '../../../shared/changes/autonomy.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { currentDrafted } from '../../state/drafted-context.tsx';
import { goesWithOthers, isAdjustable, type ToolState } from '../../state/drafted-inventory.ts';
import { setAutonomy, switchTools } from '../../state/store.ts';

function those(tools: readonly Tool[], fits: (tool: Tool, state: ToolState) => boolean): Tool[] {
  const draftedInventory = currentDrafted();
  return draftedInventory ? tools.filter((tool) => fits(tool, draftedInventory.stateOf(tool))) : [];
}

export const switchTogether = (tools: readonly Tool[], on: boolean): void =>
  switchTools(those(tools, goesWithOthers), () => on);

export const adjustTogether = (tools: readonly Tool[], autonomy: AutonomyChange['autonomy']): void =>
  setAutonomy(
    those(tools, (tool, state) => state.sent && isAdjustable(tool, state)),
    autonomy,
  );
