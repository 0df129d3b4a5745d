import './review.css';
import type { ReactNode } from 'react';
import { ScopePicker } from '../../common/scope-picker.tsx';
import { Button } from '../../parts/controls.tsx';
import { focusPage } from '../../parts/focus.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { useEntriesReview } from '../../state/entries.ts';
import { openReview, unobstructed } from '../../state/reviewing.ts';
import { discardDraft, useStore } from '../../state/store.ts';
import { settingsIn } from './drafted-settings.tsx';
import { caveatsOf, figuresOf, waitsForReview } from './figures.ts';
import { Saving } from './saving.tsx';
import { SpokenTotal } from './spoken-total.tsx';

function discard(): void {
  discardDraft();
  focusPage();
}

function Bar(): ReactNode {
  const { inventory, saved, drafted } = useDrafted();
  const changes = useStore((state) => state.draft.changes);
  const refused = useStore(({ resolution }) => resolution !== null && unobstructed(resolution) === null);
  const review = useEntriesReview();
  if (changes.length === 0) return null;

  const switched = { before: saved.totals, after: drafted.totals };
  const figures = figuresOf(
    inventory,
    changes,
    switched,
    waitsForReview(inventory, changes) && !refused ? review : null,
  );
  const settings = settingsIn(inventory, changes, 2).map(({ subject, value }) => `${subject}: ${value}.`);
  const caveats = [...settings, caveatsOf(inventory, figures)].join(' ').trim();
  return (
    <section className="draft-bar row wrapping" aria-label="Draft">
      <div className="draft-saving">
        <p>
          <Saving {...figures} />
        </p>
        {refused ? (
          <small className="warning" role="status">
            Not all of this can take effect yet. The review says what is in the way.
          </small>
        ) : (
          caveats && <small className="muted">{caveats}</small>
        )}
      </div>
      <div className="draft-actions">
        <ScopePicker />
        <Button onClick={discard}>Discard</Button>
        <Button look="primary" onClick={openReview}>
          Review changes
        </Button>
      </div>
    </section>
  );
}

export function DraftBar(): ReactNode {
  return (
    <>
      <Bar />
      <SpokenTotal />
    </>
  );
}
