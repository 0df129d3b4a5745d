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
import { BudgetMark, useBudgetSpan } from '../../common/budget-mark.tsx';
import { Dot, serverTitle } from '../../common/server-status.tsx';
import { colourOf } from '../../parts/colours.ts';
import { Segments } from '../../parts/controls.tsx';
import { OTHERS_COLOUR, splitParts } from '../../parts/meter.tsx';
import { formatSize, useBudget } from '../../state/budget-status.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import type { DraftedInventory } from '../../state/drafted-inventory.ts';
import { type ShownFigure, useFigure } from '../../state/figure.ts';

const SIZES = [32_000, 128_000, 200_000, 1_000_000];
const SIZE_FOR_UNKNOWN_MODEL = 128_000;
const OWN = 'own';

interface Part {
  key: string;
  title: string;
  colour: string;
  tokens: number;
}

/** What a budget can leave out comes first. The servers keep the saved order, so that they shrink in place. */
function partsOf({ inventory, saved }: DraftedInventory, drafted: ShownFigure, measure: 'upfront' | 'loaded'): Part[] {
  const savedWeight = (server: string): number => saved.shares.get(server)?.[measure] ?? 0;
  const servers = [...new Set([...inventory.servers.map(({ name }) => name), ...drafted.shares.keys()])]
    .filter((server) => server !== null)
    .sort((a, b) => savedWeight(b) - savedWeight(a));
  const counted = (server: string | null): boolean => saved.shares.has(server) || drafted.shares.has(server);
  const tools = [null, ...servers].filter(counted).map((server) => ({
    key: JSON.stringify(server),
    title: serverTitle(server),
    colour: colourOf(inventory, server),
    tokens: drafted.shares.get(server)?.[measure] ?? 0,
  }));
  const prompt = {
    key: 'prompt',
    title: 'System prompt',
    colour: 'var(--series-prompt)',
    tokens: inventory.systemPrompt ?? 0,
  };
  const [first, others] = splitParts(inventory.systemPrompt === null ? tools : [prompt, ...tools]);
  // The treemap names these.
  const rest = {
    key: 'others',
    title: plural(others.length, 'more server'),
    colour: OTHERS_COLOUR,
    tokens: sumOf(others),
  };
  return others.length > 0 ? [...first, rest] : [...first];
}

const sumOf = (parts: readonly Part[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0);

function Legend({ parts }: { parts: Part[] }): ReactNode {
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
          <span className="clip">System prompt and built-ins: {formatTokens(null)}</span>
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
  const { inventory, unknown } = draftedInventory;
  const [budget, span, drafted] = [useBudget(), useBudgetSpan(), useFigure()];
  const [picked, pick] = useState(OWN);
  const own = inventory.model.window;
  const size = picked === OWN ? (own ?? SIZE_FOR_UNKNOWN_MODEL) : Number(picked);
  const sizes = SIZES.map((tokens) => [String(tokens), formatSize(tokens)]);
  const titles = Object.fromEntries(own === null ? sizes : [...sizes, [OWN, `Model's ${formatSize(own)}`]]);

  const measure = budget && countsLoaded(budget.total) ? 'loaded' : 'upfront';
  const parts = partsOf(draftedInventory, drafted, measure);
  const taken = sumOf(parts);
  const saving = drafted.saving === null ? 0 : Math.max(0, drafted.before[measure] - drafted.after[measure]);
  const scale = Math.max(size, taken);
  const width = (tokens: number): string => `${(tokens / scale) * 100}%`;
  const left =
    taken > size
      ? `${formatTokens(taken - size)} more than fits in the window`
      : `${unknown.length > 0 || inventory.unverified ? 'At most ' : ''}${formatTokens(size - taken)} left to work in, ${formatPercent(size - taken, size)}`;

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
        {span && <BudgetMark label={span.label} at={((inventory.systemPrompt ?? 0) + span.to) / scale} />}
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
