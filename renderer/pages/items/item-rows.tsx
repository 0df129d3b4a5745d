import { Bot, FileText, History, Puzzle, Shapes, Sparkles } from 'lucide-react';
import { memo, type ReactNode, useMemo } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS, type Item, type ItemKind } from '../../../shared/inventory/items.ts';
import { Fold } from '../../common/fold.tsx';
import { Matches } from '../../common/matches.tsx';
import { colourOfPart } from '../../parts/colours.ts';
import { GroupSwitch } from '../../parts/controls.tsx';
import { LongList, SHORT_LIST } from '../../parts/long-list.tsx';
import { Meter, plainFill } from '../../parts/meter.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { switchItems, useItemStates } from '../../state/item-state.ts';
import { ItemLine } from './item-line.tsx';
import { describeTally, type ItemRow, type ItemTally, type Line, rowsOf, tallyOf } from './rows.ts';

const LINE_HEIGHT = 27;
/** A longer row would push the others out of sight. */
const MOST_OPEN = 24;

const ICONS: Partial<Record<ItemKind, ReactNode>> = {
  instructions: <FileText />,
  skill: <Sparkles />,
  subagent: <Bot />,
  plugin: <Puzzle />,
};

const keyOf = ({ item }: Line): string => item.id;

const Lines = memo(function Lines({ row: { kinds, lines }, long }: { row: ItemRow; long: boolean }): ReactNode {
  const { itemNotes } = useInventory();
  const note = kinds.flatMap((kind) => itemNotes?.[kind] ?? []).join(' ');
  return (
    <>
      {note && <p className="item-note quiet">{plainLine(note)}</p>}
      <LongList items={lines} keyOf={keyOf} height={LINE_HEIGHT} long={long}>
        {(line) => <ItemLine {...line} />}
      </LongList>
    </>
  );
});

export function ItemRows({ found, searching }: { found: readonly Item[]; searching: boolean }): ReactNode {
  const [inventory, stateOf, { parts }] = [useInventory(), useItemStates(), useFigure()];
  const rows = useMemo(() => rowsOf(inventory, found), [inventory, found]);
  /** A whole row has the request's figure, which knows of an item that only the draft brings in. */
  const sumOf = ({ kinds, items }: ItemRow): ItemTally => {
    const sum = tallyOf(items, stateOf);
    if (searching || ITEM_LABELS[kinds[0]].isBundle) return sum;
    const own = parts.filter(({ kind }) => kinds.some((other) => other === kind));
    return { ...sum, upfront: own.reduce((total, { tokens }) => total + tokens, sum.inTool) };
  };
  const summed = rows.map((row) => ({ row, sum: sumOf(row), ...ITEM_LABELS[row.kinds[0]] }));
  const scale = Math.max(1, ...summed.map(({ sum, isBundle }) => (isBundle ? 0 : sum.upfront)));
  const matches = searching && tallyOf(found, stateOf);
  const matched = summed.reduce((total, { sum, isBundle }) => total + (isBundle ? 0 : sum.upfront), 0);

  return (
    <div className="card sections items divided">
      {matches && (
        <Matches
          count={found.length}
          figures={describeTally({ ...matches, upfront: matched || matches.upfront })}
          fixed={matches.position === null}
          onSwitch={(on) => switchItems(found, on)}
        />
      )}
      {summed.map(({ row, sum, isBundle, needsSession }) => (
        <Fold
          key={row.title}
          icon={needsSession ? <History /> : (ICONS[row.kinds[0]] ?? <Shapes />)}
          title={row.title}
          subtitle={describeTally(sum) + (isBundle && sum.upfront > 0 ? ' · counted in the rows that they fill' : '')}
          searching={searching}
          startsOpen={row.items.length <= MOST_OPEN}
          aside={!isBundle && <Meter fill={plainFill(colourOfPart(row.kinds[0]), sum.upfront / scale)} />}
          control={
            sum.position !== null && (
              <GroupSwitch
                label={`All in ${row.title}`}
                on={sum.position}
                onSwitch={(on) => switchItems(row.items, on)}
              />
            )
          }
        >
          <Lines row={row} long={found.length > SHORT_LIST} />
        </Fold>
      ))}
    </div>
  );
}
