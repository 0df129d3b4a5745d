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
const SIZE_FOR_UNKNOWN_MODEL = 128_000;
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

/** The whole window before the first word. Picking a size only redraws it: the budget stays with the model's own. */
export function WindowBar(): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory } = draftedInventory;
  const [budget, span, drafted] = [useBudget(), useBudgetSpan(), useFigure()];
  const [picked, pick] = useState(OWN);
  const own = inventory.model.window;
  const size = picked === OWN ? (own ?? SIZE_FOR_UNKNOWN_MODEL) : Number(picked);
  const sizes = SIZES.map((tokens) => [String(tokens), formatSize(tokens)]);
  const titles = Object.fromEntries(own === null ? sizes : [...sizes, [OWN, `Model's ${formatSize(own)}`]]);

  const measure = budget && countsLoaded(budget.total) ? 'loaded' : 'upfront';
  const parts = barParts(draftedInventory, drafted, measure, budget?.total);
  const taken = requestWith(drafted.after, measure);
  const saving = drafted.saving === null ? 0 : Math.max(0, requestWith(drafted.before, measure) - taken);
  const scale = Math.max(size, taken);
  const width = (tokens: number): string => `${(tokens / scale) * 100}%`;
  const room = inventory.unverified
    ? `Only MCP tools are counted, and they take ${formatPercent(taken, size)}`
    : `${isPartial(inventory, drafted.after) ? 'At most ' : ''}${formatTokens(size - taken)} left to work in, ${formatPercent(size - taken, size)}`;
  const left = taken > size ? `${formatTokens(taken - size)} more than fits in the window` : room;

  return (
    <section className="window-bar" aria-label="Context window">
      <header className="budget-head row wrapping">
        <div className="titled">
          <h2>Context window{measure === 'loaded' && drafted.defers && ', with every tool loaded'}</h2>
          <p>
            <span className={taken > size ? 'danger' : undefined}>{left}</span>
            {own === null && taken <= size && ` of ${formatSize(size)}`}.
            {own === null && " The model's own size is not known."}
          </p>
        </div>
        <Segments
          label="Size of the window"
          value={own === null ? String(size) : picked}
          titles={titles}
          onPick={pick}
        />
      </header>
      <div className="context stack quiet">
        {span && <BudgetMark label={span.label} at={span.to / scale} />}
        <div className="context-bar" aria-hidden>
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
          {size < scale && <i className="window-overflow" title="Beyond the window" style={{ left: width(size) }} />}
        </div>
        <Legend parts={parts} />
      </div>
    </section>
  );
}
