import { CornerDownRight, Lock } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { formatItemUse, itemUseOf } from '../../../shared/budget/item-use.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { LineName, LineTags, stepThroughLines } from '../../common/line-parts.tsx';
import { useShortPath } from '../../common/short-paths.ts';
import { tagsOfItem } from '../../common/tags.ts';
import { Switch } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { useNow } from '../../parts/use-now.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { type ItemState, shownTokens, switchItems, useItemState } from '../../state/item-state.ts';
import { openDialog, useStore } from '../../state/store.ts';
import { describeBrought, type Line } from './rows.ts';

const DEEPEST = 4;

/** Null with no history, and for a kind whose use none shows. */
export function useItemUse(item: Item): { text: string; isUnused: boolean } | null {
  const [inventory, usage, now] = [useInventory(), useStore(({ view }) => view?.usage?.here), useNow()];
  if (!usage || !ITEM_LABELS[item.kind].hasUse) return null;
  const use = itemUseOf(inventory, usage, item);
  return { text: plainLine(formatItemUse(use, now)), isUnused: use.isUnused };
}

export function ItemSwitch({ item, state }: { item: Item; state: ItemState }): ReactNode {
  const label = `${useShortPath()(item.name)} (${ITEM_LABELS[item.kind].noun})`;
  if (!item.fixed)
    return (
      <Switch label={label} on={state.enabled} disabled={state.parentOff} onSwitch={(on) => switchItems([item], on)} />
    );
  const reason = `${plainLine(item.fixed)}.`;
  return (
    <span className="item-lock" role="img" title={reason} aria-label={`${label} has no switch. ${reason}`}>
      <Lock />
    </span>
  );
}

export const ItemLine = memo(function ItemLine({ item, depth }: Line): ReactNode {
  const [inventory, state, use, shortPath] = [useInventory(), useItemState(item), useItemUse(item), useShortPath()];
  const tokens = shownTokens(state);
  const brought = ITEM_LABELS[item.kind].isBundle && describeBrought(inventory, item);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside it.
    <div className="tool item row" data-sent={state.enabled} onKeyDown={stepThroughLines}>
      {depth > 0 && (
        <CornerDownRight className="item-import" style={{ marginLeft: 14 * (Math.min(depth, DEEPEST) - 1) }} />
      )}
      <div className="tool-label row wrapping">
        <LineName
          name={shortPath(item.name)}
          summary={[brought, item.summary].filter(Boolean).join(' · ')}
          onOpen={() => openDialog({ kind: 'item', id: item.id })}
        />
        <LineTags tags={tagsOfItem(item, state)} />
        {use && <span className={use.isUnused ? 'tool-use warning' : 'tool-use muted'}>{use.text}</span>}
      </div>
      <span className={tokens === null ? 'figure muted' : 'figure'} data-unit=" tokens">
        {tokens === null ? 'unknown' : formatExact(tokens)}
      </span>
      <ItemSwitch item={item} state={state} />
    </div>
  );
});
