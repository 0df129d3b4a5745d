import { isCell } from '../../../shared/changes/cells.ts';
import './review.css';
import type { ReactNode } from 'react';
import { ScopePicker } from '../../common/scope-picker.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Button } from '../../parts/controls.tsx';
import { focusPage } from '../../parts/focus.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { openReview, unobstructed } from '../../state/reviewing.ts';
import { discardDraft, useStore } from '../../state/store.ts';
import { caveatsOf } from './caveats.ts';
import { useSettings } from './drafted-settings.tsx';
import { Saving } from './saving.tsx';
import { SpokenTotal } from './spoken-total.tsx';

function discard(): void {
  discardDraft();
  focusPage();
}

function Bar(): ReactNode {
  const [inventory, figure, prose] = [useInventory(), useFigure(), useProse()];
  const changes = useStore((state) => state.draft.changes);
  const refused = useStore(({ resolution }) => resolution !== null && unobstructed(resolution) === null);
  const settings = useSettings(changes, 2).map(({ subject, value }) => `${subject}: ${value}.`);
  if (changes.length === 0) return null;

  const caveats = [...settings, changes.some(isCell) ? '' : caveatsOf(inventory, figure)].join(' ').trim();
  const warning = refused
    ? 'Not all of this can take effect yet. The review says what is in the way.'
    : prose(figure.causes[0] ?? '');
  return (
    <section className="draft-bar row wrapping" aria-label="Draft">
      <div className="draft-saving">
        <p>
          <Saving changes={changes.length} claim={figure} />
        </p>
        {warning ? (
          <small className="warning" role="status">
            {warning}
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
