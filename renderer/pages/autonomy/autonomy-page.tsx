import { type ReactNode, useMemo, useState } from 'react';
import { formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { Matches } from '../../common/matches.tsx';
import { ServerUpdates } from '../../common/servers/server-updates.tsx';
import { Summary } from '../../common/summary.tsx';
import { Segments } from '../../parts/controls.tsx';
import { SearchBox } from '../../parts/search-box.tsx';
import { useDrafted, useFromDrafted, useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { wrapperShare } from '../../state/wrappers.ts';
import { search } from './arrange.ts';
import { RowSections } from './row-sections.tsx';
import { Savings } from './savings.tsx';
import { ServerSections } from './server-sections.tsx';
import { describeTally, positionOf, tally } from './tally.ts';
import { switchTogether } from './together.ts';
import { Unmeasured } from './unmeasured.tsx';
import { UsageNote } from './usage.tsx';

const GROUPINGS = { rows: 'By what it does', servers: 'By server' };

function ToolMatches({ tools }: { tools: readonly Tool[] }): ReactNode {
  const sum = tally(useDrafted(), tools);
  return (
    <Matches
      count={tools.length}
      figures={describeTally(sum)}
      fixed={positionOf(sum) === null}
      onSwitch={(on) => switchTogether(tools, on)}
    />
  );
}

/** Accounts for the gap between the sections and the total. */
function Footnote({ byRow }: { byRow: boolean }): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory, drafted } = draftedInventory;
  const wrappers = inventory.servers.reduce((sum, { name }) => sum + wrapperShare(inventory, drafted, name).upfront, 0);
  const around = drafted.totals.upfront - tally(draftedInventory, inventory.tools).upfront - wrappers;
  const beyond = useFigure().after.upfront - drafted.totals.upfront;
  return (
    <p className="footnote if-filled">
      {byRow &&
        around > 0 &&
        `The tools' total includes ${formatTokens(around)} of instructions and headings around the tools. `}
      {byRow &&
        wrappers > 0 &&
        `Slim's own tools take ${formatTokens(wrappers)}, which are in the total and in no row. `}
      {beyond !== 0 &&
        `Beyond its switches, the draft ${beyond > 0 ? 'adds' : 'saves'} ${formatTokens(Math.abs(beyond))}, which is in the total and not yet in ${byRow ? 'the rows' : "each tool's figure"}. `}
    </p>
  );
}

export function AutonomyPage(): ReactNode {
  const inventory = useInventory();
  const anyUnknown = useFromDrafted(({ unknown }) => unknown.length > 0);
  const [grouping, setGrouping] = useState<keyof typeof GROUPINGS>('rows');
  const [query, setQuery] = useState('');
  const tools = useMemo(() => search(inventory.tools, query), [inventory, query]);
  const searching = query.trim() !== '';
  const Sections = grouping === 'rows' ? RowSections : ServerSections;

  return (
    <>
      <Summary />
      <ServerUpdates />
      <Unmeasured />
      <Savings />
      <div className="toolbar wrapping">
        <SearchBox query={query} noun="tool" count={inventory.tools.length} onQuery={setQuery} />
        <Segments label="Group tools" value={grouping} titles={GROUPINGS} onPick={setGrouping} />
      </div>
      {searching && tools.length === 0 ? (
        <p className="card nothing" role="status">
          No tool matches “{plainLine(query.trim())}”.
          {anyUnknown && ' Servers that are not connected may have one.'}
        </p>
      ) : (
        <div className="card sections divided">
          {searching && <ToolMatches tools={tools} />}
          <Sections tools={tools} searching={searching} />
        </div>
      )}
      <UsageNote />
      <Footnote byRow={grouping === 'rows'} />
    </>
  );
}
