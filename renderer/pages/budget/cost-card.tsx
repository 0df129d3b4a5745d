import '../../common/summary.css';
import { type ReactNode, useState } from 'react';
import { questionCost } from '../../../shared/budget/budget.ts';
import { formatCoverage } from '../../../shared/budget/usage.ts';
import { formatShort, formatTokens } from '../../../shared/inventory/format.ts';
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

export function CostCard(): ReactNode {
  const [inventory, totals, history] = [useInventory(), useTotals(), useAnyHistory()];
  const { requests, from } = useRequestsPerQuestion();
  const { tokens, uncached, cached } = questionCost(totals.request, requests, usePreferences());
  const sources = {
    person: 'your own figure',
    history: `as in your history of ${history && formatCoverage(history)}`,
    default: 'the default, as there is no history',
  };
  const prices = [
    uncached !== null && `${formatMoney(uncached)} uncached`,
    cached !== null && `${formatMoney(cached)} cached`,
  ].filter(Boolean);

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
          {isPartial(inventory, totals) && 'At least '}
          <strong>{formatTokens(tokens)}</strong>
        </p>
        {prices.length > 0 && (
          <p>
            <b>{prices.join(' · ')}</b> <span className="muted">in your currency</span>
          </p>
        )}
      </div>
      <div className="cost-fields">
        <NumberField name="requestsPerQuestion" label="Requests per question" placeholder={String(requests)} />
        <NumberField name="price" label="Price per million tokens" placeholder="optional" />
        <NumberField name="cachedPrice" label="Price per million, cached" placeholder="optional" />
      </div>
    </section>
  );
}
