import './treemap.css';
import { memo, type ReactNode, useCallback, useMemo, useState } from 'react';
import { countsLoaded } from '../../../shared/budget/budget.ts';
import { formatUse } from '../../../shared/budget/usage.ts';
import { formatCount, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { serverTitle } from '../../common/server-status.tsx';
import { tagsOf } from '../../common/tags.ts';
import { Segments, Tag } from '../../parts/controls.tsx';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { useNow } from '../../parts/use-now.ts';
import { useBudget } from '../../state/budget-status.ts';
import { useInventory, useToolState } from '../../state/drafted-context.tsx';
import { undrafted } from '../../state/drafted-inventory.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';
import { useHistory } from './preferences.ts';
import { Treemap } from './treemap.tsx';
import { type Group, groupsOf, isFolded, type Measure, sizeOf } from './treemap-layout.ts';

const MEASURES: Record<Measure, string> = { upfront: 'Up front', loaded: 'Loaded' };
const ALL = { value: 'all', title: 'All servers' };
const keyOf = (server: string | null): string => JSON.stringify(server);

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
      {tagsOf(tool, state).map(({ label, tone, reason }) => (
        <Tag key={label} tone={tone} title={reason}>
          {label}
        </Tag>
      ))}
    </>
  );
}

function captionOf(inventory: Inventory, shown: Group[], zoomed: Group | undefined, measure: Measure): string {
  const { figures } = undrafted(inventory).saved;
  const drawn = shown.reduce((sum, { items }) => sum + items.filter(({ tool }) => tool).length, 0);
  const sent = inventory.tools.filter((tool) => figures(tool).sent && (!zoomed || tool.server === zoomed.server));
  const searched = sent.filter(isFoundBySearch).length;
  const unlisted = sent.filter(
    (tool) => measure === 'upfront' && figures(tool).form === 'nothing' && !isFoundBySearch(tool),
  ).length;
  const sentences = [
    `${plural(drawn, 'tool')} by size.`,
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
  const groups = useMemo(() => groupsOf(inventory, saved, measure), [inventory, saved, measure]);
  const zoomed = groups.find(({ server }) => keyOf(server) === zoom);
  const shown = useMemo(() => (zoomed ? [zoomed] : groups), [zoomed, groups]);
  const toggleZoom = useCallback((server: string | null) => setZoom(zoomed ? ALL.value : keyOf(server)), [zoomed]);
  const caption = useMemo(() => captionOf(inventory, shown, zoomed, measure), [inventory, shown, zoomed, measure]);
  const tool = pointed === null ? undefined : toolWithId(inventory, pointed);

  return (
    <section className="card budget-card" aria-label="Where the tokens go">
      <header className="budget-head row wrapping">
        <div className="titled">
          <h2>Where the tokens go</h2>
          {shown.length > 0 && <p>{caption}</p>}
        </div>
        {groups.length > 1 && (
          <Menu trigger={zoomed ? serverTitle(zoomed.server) : ALL.title}>
            <MenuChoices
              heading="Show"
              value={zoomed ? zoom : ALL.value}
              choices={[ALL, ...groups.map(({ server }) => ({ value: keyOf(server), title: serverTitle(server) }))]}
              onPick={setZoom}
            />
          </Menu>
        )}
        {saved.defers && <Segments label="Size by" value={measure} titles={MEASURES} onPick={pick} />}
      </header>
      {shown.length === 0 ? (
        <p className="nothing">No tool has a figure yet.</p>
      ) : (
        <Treemap groups={shown} measure={measure} pointed={tool} onPoint={point} onZoom={toggleZoom} />
      )}
      {shown.length > 0 && (
        <p className="treemap-readout row quiet">
          {tool && <Readout tool={tool} measure={measure} />}
          <span className="treemap-hint clip">
            {isFolded(shown) ? 'Click a server to see its tools' : 'Click a tool to switch it'}, or use the arrow keys
            and Space.
          </span>
        </p>
      )}
    </section>
  );
});
