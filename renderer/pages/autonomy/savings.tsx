import './savings.css';
import { type ReactNode, useCallback, useState } from 'react';
import type { Advice } from '../../../shared/budget/advice.ts';
import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import { isInDraft, takeAdvice } from '../../common/advice.ts';
import { useProse } from '../../common/short-paths.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { useGrounds } from '../../common/use-grounds.ts';
import { Button } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { leaveOut, useStore } from '../../state/store.ts';

const SHOWN = 3;

/** It outlasts a visit to another page, so that the rows below do not jump on the way back. */
let latest: { grounds: string; advice: Advice[] } | null = null;

/** As the files stand, so that no line comes or goes under the pointer while switches move. */
function useSavings(): { advice: Advice[]; current: boolean; error: string | null } {
  const scope = useStore(({ draft }) => draft.scope);
  const byDefault = useStore(({ draft }) => draft.byDefault);
  const grounds = JSON.stringify([useGrounds(), scope, byDefault]);
  const ask = useCallback(async () => {
    if (latest?.grounds === grounds) return latest;
    const draft = { changes: [], scope, byDefault, consents: [] };
    return { grounds, advice: await window.tare.getAdvice({ draft, total: 'request' }) };
  }, [grounds]);
  const answer = useAnswer(ask);
  const own = answer && 'value' in answer ? answer.value : null;
  if (own?.grounds === grounds) latest = own;
  const shown = latest?.grounds === grounds ? latest : own;
  const error = answer && 'error' in answer ? answer.error : null;
  return { advice: shown?.advice ?? [], current: shown?.grounds === grounds, error };
}

function Saving({ advice, current }: { advice: Advice; current: boolean }): ReactNode {
  const { title, detail, saves, action, changes } = advice;
  const prose = useProse();
  const taken = useStore(({ draft }) => isInDraft(advice, draft));
  return (
    <li className="saving row" aria-label={plainLine(title)} data-taken={taken}>
      <p>
        <b>{prose(title)}</b> <span className="muted">{prose(detail)}</span>
      </p>
      {saves > 0 && (
        <b className="figure" data-unit=" tokens" title={`${formatCount(saves)} tokens a request`}>
          {current ? formatFigure(saves) : '…'}
        </b>
      )}
      <Button look="small" disabled={!current} onClick={() => (taken ? leaveOut(changes) : takeAdvice(advice))}>
        {taken ? 'Take back' : plainLine(action)}
      </Button>
    </li>
  );
}

function Biggest(): ReactNode {
  const { advice, current, error } = useSavings();
  const drafting = useStore(({ draft }) => draft.changes.length > 0);
  const [open, setOpen] = useState(false);
  const prose = useProse();
  if (error) return <p className="footnote warning">The savings could not be worked out. {prose(error)}</p>;
  if (advice.length === 0) return null;
  return (
    <section className="card savings" aria-label="Biggest savings" aria-busy={!current}>
      <header className="row">
        <h2>Biggest savings</h2>
        <span className="quiet clip spacer">{drafting && 'each by itself, without the draft'}</span>
        {advice.length > SHOWN && (
          <Button look="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Show fewer' : `Show all ${advice.length}`}
          </Button>
        )}
      </header>
      <ul>
        {(open ? advice : advice.slice(0, SHOWN)).map((own) => (
          <Saving key={own.id} advice={own} current={current} />
        ))}
      </ul>
    </section>
  );
}

/** It waits for the history, which is read once the first figures are drawn. */
export function Savings(): ReactNode {
  const subject = useStore(({ view, draftFor }) => view?.usage && draftFor);
  return subject && <Biggest key={subject} />;
}
