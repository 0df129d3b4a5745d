import '../../common/summary.css';
import { type ReactNode, useState } from 'react';
import { type QuestionCost, questionCost } from '../../../shared/budget/budget.ts';
import { formatCoverage } from '../../../shared/budget/usage.ts';
import { formatShort, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { ModelInfo } from '../../../shared/inventory/inventory.ts';
import { isPartial } from '../../../shared/totals/parts.ts';
import { Field } from '../../parts/controls.tsx';
import { useTotals } from '../../state/budget-status.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { savePreferences, useAnyHistory, usePreferences, useRequestsPerQuestion } from './preferences.ts';

interface NumberFieldProps {
  name: 'requestsPerQuestion' | 'price' | 'cachedPrice';
  label: string;
  placeholder: string;
}

/** Saves on Enter or on leaving. Empty takes the figure back. */
function NumberField({ name, label, placeholder }: NumberFieldProps): ReactNode {
  const saved = usePreferences()[name];
  const [edited, setEdited] = useState<string | null>(null);
  const [refused, setRefused] = useState(false);
  const least = name === 'requestsPerQuestion' ? 1 : 0;

  const commit = async (): Promise<void> => {
    if (edited === null) return;
    const text = edited.trim();
    const valid = text === '' || (/^\d{0,9}\.?\d{1,6}$/.test(text) && Number(text) >= least);
    setRefused(!valid);
    if (!valid) return;
    await savePreferences({ [name]: text === '' ? null : Number(text) });
    setEdited((latest) => (latest === edited ? null : latest));
  };

  return (
    <div>
      <label className="cost-field row">
        {label}
        <Field
          inputMode="decimal"
          value={edited ?? saved ?? ''}
          placeholder={placeholder}
          aria-invalid={refused}
          onChange={setEdited}
          onBlur={commit}
          onKeyDown={(event) => event.key === 'Enter' && commit()}
        />
      </label>
      {refused && (
        <p className="complaint" role="alert">
          Type a number from {least} up, such as 3 or 2.5, or leave it empty.
        </p>
      )}
    </div>
  );
}

/** Two digits of a fraction of a cent, and cents above that. */
const formatMoney = (amount: number): string =>
  amount.toLocaleString(
    'en-US',
    amount > 0 && amount < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  );

function originOf({ id, price }: ModelInfo, { isListed, uncached, cached }: QuestionCost): string {
  const model = plainLine(id ?? 'this model');
  if (isListed) return `These are the list prices of ${model} in US dollars, from ${price?.source}.`;
  if (uncached !== null || cached !== null) return 'These are your own prices, in your currency.';
  return `The price of ${model} is not known. Type one to see what a question costs.`;
}

export function CostCard(): ReactNode {
  const [inventory, totals, history] = [useInventory(), useTotals(), useAnyHistory()];
  const { requests, from } = useRequestsPerQuestion();
  const cost = questionCost(totals.request, requests, usePreferences(), inventory.model.price);
  const { tokens, uncached, cached, isListed } = cost;
  const [sign, partial] = [isListed ? '$' : '', isPartial(inventory, totals)];
  const sources = {
    person: 'your own figure',
    history: `as in your history of ${history && formatCoverage(history)}`,
    default: 'the default, as there is no history',
  };
  // Where nothing has been counted yet, a price of zero would pass for free.
  const prices = (
    partial && tokens === 0
      ? []
      : [
          uncached !== null && `${sign}${formatMoney(uncached)} uncached`,
          cached !== null && `${sign}${formatMoney(cached)} cached`,
        ]
  ).filter(Boolean);
  const placeholder = (price: number | null): string => (isListed && price !== null ? `$${price}` : 'optional');

  return (
    <section className="card budget-card" aria-label="Cost of a question">
      <header className="titled">
        <h2>What {inventory.unverified ? 'the tools cost' : 'this costs'} a question</h2>
        <p>
          ~{formatShort(totals.request)} × {requests} {requests === 1 ? 'request' : 'requests'}, {sources[from]}.
        </p>
      </header>
      <div>
        <p className="sentence">
          {partial && 'At least '}
          <strong>{formatTokens(tokens)}</strong>
        </p>
        {prices.length > 0 && (
          <p>
            <b>{prices.join(' · ')}</b>
          </p>
        )}
      </div>
      <div className="cost-fields">
        <NumberField name="requestsPerQuestion" label="Requests per question" placeholder={String(requests)} />
        <NumberField name="price" label="Price per million tokens" placeholder={placeholder(cost.prices.price)} />
        <NumberField
          name="cachedPrice"
          label="Price per million, cached"
          placeholder={placeholder(cost.prices.cachedPrice)}
        />
        <p className="muted">{originOf(inventory.model, cost)}</p>
      </div>
    </section>
  );
}
