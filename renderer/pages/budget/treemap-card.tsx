import './treemap.css';
import { memo, type ReactNode, useCallback, useMemo, useState } from 'react';
import { countsLoaded } from '../../../shared/budget/budget.ts';
import { formatUse } from '../../../shared/budget/usage.ts';
import { formatCount, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, itemWithId } from '../../../shared/inventory/items.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { LineTags } from '../../common/line-parts.tsx';
import { serverTitle } from '../../common/server-status.tsx';
import { useShortPath } from '../../common/short-paths.ts';
import { tagsOf, tagsOfItem } from '../../common/tags.ts';
import { Segments } from '../../parts/controls.tsx';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { useNow } from '../../parts/use-now.ts';
import { useBudget } from '../../state/budget-status.ts';
import { useInventory, useToolState } from '../../state/drafted-context.tsx';
import { undrafted } from '../../state/drafted-inventory.ts';
import { useItemState } from '../../state/item-state.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';
import { useHistory } from './preferences.ts';
import { titleOf } from './tile.tsx';
import { Treemap } from './treemap.tsx';
import {
  type Group,
  groupsBesideTools,
  groupsOf,
  isFolded,
  keyOf,
  type Measure,
  sizeOf,
  sizeOfItem,
} from './treemap-layout.ts';

const MEASURES: Record<Measure, string> = { upfront: 'Up front', loaded: 'Loaded' };
const ALL = { value: 'all', title: 'Everything' };

/** Most tiles are too small for their names, so this line reads out the one in hand. */
function Readout({ tool, measure }: { tool: Tool; measure: Measure }): ReactNode {
  const state = useToolState(tool);
  const [history, now] = [useHistory(), useNow()];
  const use = formatUse(history, tool.wireName, now);
  return (
    <>
      <code className="clip">{plainLine(tool.name)}</code>
      <span className="clip">
        {[serverTitle(tool.server), formatTokens(sizeOf(tool, state, measure)), use].join(' · ')}
      </span>
      <LineTags tags={tagsOf(tool, state)} />
    </>
  );
}

function ItemReadout({ item }: { item: Item }): ReactNode {
  const state = useItemState(item);
  const facts = [ITEM_LABELS[item.kind].noun, formatTokens(sizeOfItem(state)), item.fixed];
  return (
    <>
      <code className="clip">{useShortPath()(item.name)}</code>
      <span className="clip">{plainLine(facts.filter(Boolean).join(' · '))}</span>
      <LineTags tags={tagsOfItem(item, state)} />
    </>
  );
}

function captionOf(inventory: Inventory, shown: Group[], zoomed: Group | undefined, measure: Measure): string {
  const { figures } = undrafted(inventory).saved;
  const drawn = (['tool', 'item'] as const).flatMap((noun) => {
    const { length } = shown.flatMap(({ items }) => items.filter((tile) => tile[noun]));
    return length > 0 ? plural(length, noun) : [];
  });
  const sent = inventory.tools.filter((tool) => figures(tool).sent && (!zoomed || keyOf(tool) === keyOf(zoomed)));
  const searched = sent.filter(isFoundBySearch).length;
  const unlisted = sent.filter(
    (tool) => measure === 'upfront' && figures(tool).form === 'nothing' && !isFoundBySearch(tool),
  ).length;
  const sentences = [
    drawn.length > 0 && `${drawn.join(' and ')} by size.`,
    unlisted > 0 && `Loaded also shows the ${formatCount(unlisted)} with nothing up front.`,
    searched > 0 && `No tile for the ${formatCount(searched)} that Slim leaves to a search.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export const TreemapCard = memo(function TreemapCard(): ReactNode {
  const inventory = useInventory();
  const { saved } = undrafted(inventory);
  const budget = useBudget();
  const [picked, pick] = useState<Measure | null>(null);
  const [zoom, setZoom] = useState(ALL.value);
  const [pointed, point] = useState<string | null>(null);
  const measure = (saved.defers ? picked : null) ?? (budget && countsLoaded(budget.total) ? 'loaded' : 'upfront');

  // Laid out as the files stand, so that no tile moves away from under the pointer.
  const isWhole = (budget?.total ?? 'request') === 'request';
  const groups = useMemo(
    () => [...groupsOf(inventory, saved, measure), ...(isWhole ? groupsBesideTools(inventory, saved) : [])],
    [inventory, saved, measure, isWhole],
  );
  const zoomed = groups.find((group) => keyOf(group) === zoom);
  const shown = useMemo(() => (zoomed ? [zoomed] : groups), [zoomed, groups]);
  const toggleZoom = useCallback((key: string) => setZoom(zoomed ? ALL.value : key), [zoomed]);
  const caption = useMemo(() => captionOf(inventory, shown, zoomed, measure), [inventory, shown, zoomed, measure]);
  const tool = pointed === null ? undefined : toolWithId(inventory, pointed);
  const item = pointed === null ? undefined : itemWithId(inventory, pointed);

  return (
    <section className="card budget-card" aria-label="Where the tokens go">
      <header className="budget-head row wrapping">
        <div className="titled">
          <h2>Where the tokens go</h2>
          {shown.length > 0 && <p>{caption}</p>}
        </div>
        {groups.length > 1 && (
          <Menu trigger={zoomed ? titleOf(zoomed) : ALL.title}>
            <MenuChoices
              heading="Show"
              value={zoomed ? zoom : ALL.value}
              choices={[ALL, ...groups.map((group) => ({ value: keyOf(group), title: titleOf(group) }))]}
              onPick={setZoom}
            />
          </Menu>
        )}
        {saved.defers && <Segments label="Size by" value={measure} titles={MEASURES} onPick={pick} />}
      </header>
      {shown.length === 0 ? (
        <p className="nothing">No tool has a figure yet.</p>
      ) : (
        <Treemap groups={shown} measure={measure} pointed={pointed} onPoint={point} onZoom={toggleZoom} />
      )}
      {shown.length > 0 && (
        <p className="treemap-readout row quiet">
          {tool && <Readout tool={tool} measure={measure} />}
          {item && <ItemReadout item={item} />}
          <span className="treemap-hint clip">
            {isFolded(shown) ? 'Click a tile to see what it holds' : 'Click a tile to switch it'}, or use the arrow keys
            and Space.
          </span>
        </p>
      )}
    </section>
  );
});
