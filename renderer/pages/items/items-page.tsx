import '../../common/summary.css';
import './items.css';
import { type ReactNode, useMemo, useState } from 'react';
import { formatCoverage } from '../../../shared/budget/usage.ts';
import { formatCount, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { isPartial } from '../../../shared/totals/parts.ts';
import { describeUncounted } from '../../common/uncounted.ts';
import { formatFigure } from '../../parts/figures.ts';
import { searchBy } from '../../parts/search.ts';
import { SearchBox } from '../../parts/search-box.tsx';
import { useDrafted, useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { useStore } from '../../state/store.ts';
import { ItemRows } from './item-rows.tsx';

const search = searchBy(
  ({ name, kind, summary, parent }: Item) => `${name} ${ITEM_LABELS[kind].noun} ${summary} ${parent ?? ''}`,
);

function Total(): ReactNode {
  const [drafted, { after, parts }] = [useDrafted(), useFigure()];
  const { inventory } = drafted;
  const own = parts.reduce((sum, { kind, tokens }) => sum + (kind in ITEM_LABELS ? tokens : 0), 0);
  const inTools =
    inventory.items.some(({ inTool }) => inTool) && 'What a built-in tool lists of them is counted with the tools. ';
  return (
    <section className="card summary summary-top stack" aria-label="Total">
      <p className="sentence">
        Skills, files and the rest here take {after.unknownItems > 0 && 'at least '}
        <strong title={`${formatCount(own)} tokens`}>{formatTokens(own)}</strong> of the{' '}
        <strong title={`${formatCount(after.request)} tokens`}>{formatFigure(after.request)}</strong>{' '}
        {isPartial(inventory, after) && 'or more '}in every request.
      </p>
      <p className="muted">
        Tare switches them in {inventory.client.title}'s settings, and never edits or moves your files. {inTools}
        {describeUncounted(drafted)}
      </p>
    </section>
  );
}

function Nothing(): ReactNode {
  const { client, unverified } = useInventory();
  return (
    <section className="card vacant" aria-label="No items">
      <h2>{unverified ? 'Only tools are counted here' : 'No skills or files here'}</h2>
      <p className="muted">
        {unverified
          ? `Tare cannot run ${client.title}, so it does not know what that sends of your instruction files and skills.`
          : `Tare found no instruction file, skill or subagent that ${client.title} sends in this project.`}
      </p>
    </section>
  );
}

export function ItemsPage(): ReactNode {
  const { items, client } = useInventory();
  const usage = useStore(({ view }) => view?.usage);
  const [query, setQuery] = useState('');
  const found = useMemo(() => search(items, query), [items, query]);
  if (items.length === 0) return <Nothing />;
  return (
    <>
      <Total />
      <div className="toolbar wrapping">
        <SearchBox query={query} noun="item" count={items.length} onQuery={setQuery} />
      </div>
      {found.length === 0 ? (
        <p className="card nothing" role="status">
          No item matches “{plainLine(query.trim())}”.
        </p>
      ) : (
        <ItemRows found={found} searching={query.trim() !== ''} />
      )}
      {usage && (
        <p className="footnote">
          {usage.here
            ? `Use is from ${client.title}'s history in this project: ${formatCoverage(usage.here)}.`
            : `How often each is used is unknown: ${client.title} has no recent history here.`}
        </p>
      )}
    </>
  );
}
