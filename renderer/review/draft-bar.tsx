import './review.css';
import type { ReactNode } from 'react';
import { plural } from '../../shared/format.ts';
import { Button } from '../parts/controls.tsx';
import { applicable, openReview } from '../state/reviewing.ts';
import { useSheet } from '../state/sheet-context.tsx';
import { discardDraft, useStore } from '../state/store.ts';
import { countUnknown, loadedCaveat } from './caveats.ts';
import { Saving } from './saving.tsx';
import { ScopePicker } from './scope-picker.tsx';

function discard(): void {
  discardDraft();
  // The bar goes, and would take the focus with it.
  document.querySelector('main')?.focus();
}

export function DraftBar(): ReactNode {
  const { inventory, saved, drafted } = useSheet();
  const changes = useStore((state) => state.draft.changes);
  const refused = useStore(({ resolution }) => resolution !== null && applicable(resolution) === null);
  if (changes.length === 0) return null;

  const unknown = countUnknown(inventory, changes);
  const caveats = [
    loadedCaveat(inventory, saved.totals, drafted.totals),
    unknown > 0 && `Leaves out ${plural(unknown, 'change')} whose cost is unknown.`,
  ].filter(Boolean);
  return (
    <section className="draft-bar" aria-label="Draft">
      <div className="draft-saving" aria-live="polite">
        <p>
          <Saving changes={changes.length} before={saved.totals} after={drafted.totals} partlyUnknown={unknown > 0} />
        </p>
        {refused ? (
          <small className="warning">Not all of this can take effect yet. The review says what is in the way.</small>
        ) : (
          caveats.length > 0 && <small className="muted">{caveats.join(' ')}</small>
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
