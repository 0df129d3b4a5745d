import './summary.css';
import { memo, type ReactNode, useState } from 'react';
import { formatCount, formatShort, formatTokens, plainLine, plural } from '../../shared/inventory/format.ts';
import { Button } from '../parts/controls.tsx';
import { splitParts } from '../parts/meter.tsx';
import { formatSize, useBudget } from '../state/budget-status.ts';
import { useDrafted } from '../state/drafted-context.tsx';
import { useFigure } from '../state/figure.ts';
import { barParts, requestWith } from './bar-parts.ts';
import { BudgetMark, useBudgetSpan } from './budget-mark.tsx';
import { Prompt } from './prompt.tsx';
import { WINDOW_QUESTION } from './questions.ts';
import { Dot } from './server-status.tsx';

/** Below this share of the window, the parts would be too thin to tell apart. */
const TOO_THIN = 0.2;

/** The tokens that the bar spans: the window, only its start where the request barely shows, or else all that is drawn. */
export function spanOf(size: number | null, request: number, reach: number): number {
  const drawn = Math.max(1, request, reach);
  if (size === null) return drawn;
  const starts = request < size * TOO_THIN ? [20, 10, 4, 2].map((part) => size / part) : [];
  return Math.round(starts.find((span) => drawn <= span) ?? Math.max(size, request));
}

const WindowLabel = memo(function WindowLabel({ size, span }: { size: number | null; span: number }): ReactNode {
  const [asking, setAsking] = useState(false);
  if (size !== null) return `${span < size ? `first ${formatSize(span)} of the ` : ''}${formatSize(size)} window`;
  return (
    <span>
      Window unknown ·{' '}
      <Button look="link" onClick={() => setAsking(true)}>
        Set the window's size
      </Button>
      {asking && <Prompt question={WINDOW_QUESTION} onClose={() => setAsking(false)} />}
    </span>
  );
});

const LegendEntry = memo(function LegendEntry({ colour, text }: { colour: string | null; text: string }): ReactNode {
  return (
    <li>
      <Dot colour={colour} />
      {text}
    </li>
  );
});

/** The request in the context window, with what the draft saves hatched. */
export function ContextBar(): ReactNode {
  const draftedInventory = useDrafted();
  const { inventory, saved, unknown } = draftedInventory;
  const drafted = useFigure();
  const { request, upfront, loaded } = drafted.after;
  const size = inventory.model.window;
  const saving = Math.max(0, drafted.saving ?? 0);
  const deferred = drafted.defers ? Math.max(0, loaded - upfront - saving) : 0;
  const budget = useBudgetSpan();
  const allLoaded = drafted.defers ? [drafted.after, saved.totals].map((totals) => requestWith(totals, 'loaded')) : [];
  const reach = Math.max(...allLoaded, budget?.to ?? 0);
  const scale = spanOf(size, request + saving, reach);
  // In steps of about half a pixel, so that a part that barely changes is left alone.
  const width = (tokens: number): string => `${Math.round((Math.min(tokens, scale) / scale) * 2000) / 20}%`;

  const parts = barParts(draftedInventory, drafted, 'upfront', useBudget()?.total).filter(({ tokens }) => tokens > 0);
  const [named, unnamed] = splitParts(unknown.map(({ name }) => plainLine(name)));
  const missing = unnamed.length > 0 ? [...named, plural(unnamed.length, 'more server')] : named;

  return (
    <div className="context stack quiet">
      {/* What comes and goes with the draft has a line of its own, so the page never shifts under the pointer. */}
      <div className="context-key wrapping">
        <ul className="legend wrapping">
          {deferred > 0 && (
            <li>
              <span className="dot deferred" />
              deferred until needed
            </li>
          )}
          {saving > 0 && (
            <li>
              <span className="dot hatched" />
              the draft saves ~{formatShort(saving)}
            </li>
          )}
        </ul>
        <WindowLabel size={size} span={Math.min(scale, size ?? 0)} />
      </div>
      {budget && <BudgetMark label={budget.label} at={budget.to / scale} />}
      <div className="context-bar" data-partial={size !== null && scale < size} aria-hidden>
        {parts.map(({ key, title, colour, tokens }) => (
          <span
            key={key}
            title={`${title}: ${formatCount(tokens)}`}
            style={{ width: width(tokens), background: colour }}
          />
        ))}
        {saving > 0 && <span className="hatched" style={{ width: width(saving) }} />}
        {deferred > 0 && (
          <span className="deferred" style={{ width: width(Math.min(deferred, scale - request - saving)) }} />
        )}
        {size !== null && size < scale && <i className="context-limit" style={{ left: width(size) }} />}
      </div>
      <ul className="legend wrapping" aria-label="Tokens in every request, by part">
        {parts.map(({ key, title, colour, tokens }) => (
          <LegendEntry key={key} colour={colour} text={`${title} ~${formatShort(tokens)}`} />
        ))}
        {missing.map((title) => (
          <LegendEntry key={title} colour={null} text={`${title}: ${formatTokens(null)}`} />
        ))}
      </ul>
    </div>
  );
}
