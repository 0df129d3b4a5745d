import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { spanOf } from '../../common/context-bar.tsx';
import { choose } from '../../state/engine.ts';
import '../../common/summary.css';
import { type ReactNode, useState } from 'react';
import { countsLoaded } from '../../../shared/budget/budget.ts';
import {
  formatCount,
  formatPercent,
  formatShort,
  formatTokens,
  plainLine,
  plural,
} from '../../../shared/inventory/format.ts';
import { isPartial } from '../../../shared/totals/parts.ts';
import { type BarPart, barParts, requestWith } from '../../common/bar-parts.ts';
import { BudgetMark, useBudgetSpan } from '../../common/budget-mark.tsx';
import { Dot } from '../../common/server-status.tsx';
import { Segments } from '../../parts/controls.tsx';
import { formatSize, useBudget } from '../../state/budget-status.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';

const SIZES = [32_000, 128_000, 200_000, 1_000_000];
const OWN = 'own';

function Legend({ parts }: { parts: BarPart[] }): ReactNode {
  const { unknown, inventory } = useDrafted();
  return (
    <ul className="legend wrapping" aria-label="Parts of the window">
      {parts.map(({ key, title, colour, tokens }) => (
        <li key={key}>
          <Dot colour={colour} />
          <span className="clip">{title}</span> {tokens > 0 ? `~${formatShort(tokens)}` : 'off'}
        </li>
      ))}
      {inventory.unverified && (
        <li className="window-unknown">
          <Dot colour={null} />
          <span className="clip">The rest of the request: {formatTokens(null)}</span>
        </li>
      )}
      {unknown.length > 0 && (
        <li className="window-unknown">
          <Dot colour={null} />
          <span className="clip">
            {unknown.length === 1 ? plainLine(unknown[0]?.name ?? '') : plural(unknown.length, 'server')}:{' '}
            {formatTokens(null)}
          </span>
        </li>
      )}
    </ul>
  );
}

function describeRoom(inventory: Inventory, totals: Totals, taken: number, size: number): string {
  if (taken > size) return `${formatTokens(taken - size)} more than fits in the window`;
  if (inventory.unverified) return `Only MCP tools are counted, and they take ${formatPercent(taken, size)}`;
  return `${isPartial(inventory, totals) ? 'At most ' : ''}${formatTokens(size - taken)} left to work in, ${formatPercent(size - taken, size)}`;
}

/** The window before the first word. Where the model's size is known, picking another only redraws it. */
export function WindowBar(): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory } = draftedInventory;
  const [budget, span, drafted] = [useBudget(), useBudgetSpan(), useFigure()];
  const [picked, pick] = useState(OWN);
  const own = inventory.model.window;
  const size = picked === OWN ? own : Number(picked);
  const sizes = SIZES.map((tokens) => [String(tokens), formatSize(tokens)]);
  const titles = Object.fromEntries(own === null ? sizes : [...sizes, [OWN, `Model's ${formatSize(own)}`]]);

  const measure = budget && countsLoaded(budget.total) ? 'loaded' : 'upfront';
  const parts = barParts(draftedInventory, drafted, measure, budget?.total);
  const taken = requestWith(drafted.after, measure);
  const saving = drafted.saving === null ? 0 : Math.max(0, requestWith(drafted.before, measure) - taken);
  const scale = spanOf(size, taken + saving, span?.to ?? 0);
  const isZoomed = size === null || scale < size;
  const width = (tokens: number): string => `${(tokens / scale) * 100}%`;
  const isTooLarge = size !== null && taken > size;

  return (
    <section className="window-bar" aria-label="Context window">
      <header className="budget-head row wrapping">
        <div className="titled">
          <h2>Context window{measure === 'loaded' && drafted.defers && ', with every tool loaded'}</h2>
          <p>
            <span className={isTooLarge ? 'danger' : undefined}>
              {size === null
                ? "The model's window is not known. Pick its size to see what is left"
                : describeRoom(inventory, drafted.after, taken, size)}
            </span>
            .{isZoomed && size !== null && ` The bar shows its first ${formatSize(scale)}.`}
          </p>
        </div>
        <Segments
          label="Size of the window"
          value={picked}
          titles={titles}
          onPick={own === null ? (tokens) => choose({ window: Number(tokens) }) : pick}
        />
      </header>
      <div className="context stack quiet">
        {span && <BudgetMark label={span.label} at={span.to / scale} />}
        <div className="context-bar" data-partial={isZoomed} aria-hidden>
          {parts.map(({ key, title, colour, tokens }) => (
            <span
              key={key}
              title={`${title}: ${formatCount(tokens)}`}
              style={{ width: width(tokens), background: colour }}
            />
          ))}
          {saving > 0 && (
            <span
              className="hatched"
              title="What the draft saves"
              style={{ width: width(Math.min(saving, scale - taken)) }}
            />
          )}
          {isTooLarge && <i className="window-overflow" title="Beyond the window" style={{ left: width(size) }} />}
        </div>
        <Legend parts={parts} />
      </div>
    </section>
  );
}
