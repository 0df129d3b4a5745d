import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { isCell } from '../../../shared/changes/cells.ts';
import { changeId } from '../../../shared/changes/change.ts';
import type { Consent, Draft, Refusal, Review } from '../../../shared/changes/draft.ts';
import { formatList, plainLine, plainText } from '../../../shared/inventory/format.ts';
import { ConfigFile } from '../../common/config-file.tsx';
import { FileDiffCard } from '../../common/file-diff.tsx';
import { Modal } from '../../common/modal.tsx';
import { Offers } from '../../common/offers.tsx';
import { ScopePicker } from '../../common/scope-picker.tsx';
import { Overhead } from '../../common/servers/entry-cost.tsx';
import { TrustQuestion } from '../../common/servers/trust-question.tsx';
import { useProse } from '../../common/short-paths.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { applicable, apply, isConfirmation, reviewNow, unobstructed } from '../../state/reviewing.ts';
import { closeDialog, leaveOut, type Resolution, setConsents, useStore } from '../../state/store.ts';
import { ByProject } from './by-project.tsx';
import { Causes } from './causes.tsx';
import { caveatsOf } from './caveats.ts';
import { DraftedSettings, useSettings } from './drafted-settings.tsx';
import { Loosening } from './loosening.tsx';
import { ProfileNote } from './profile-note.tsx';
import { ReviewedEntries } from './reviewed-entries.tsx';
import { Saving } from './saving.tsx';
import { Unproven } from './unproven.tsx';

const AGREED: Record<Consent, string> = {
  edit: 'edit a file outside this scope',
  split: 'split a wildcard rule',
  override: "replace teammates' own lists",
  share: "put your own server's entry into the team's file",
  loosen: 'let tools run without asking',
  move: 'move a deny into your other projects',
};

function RefusalCard({ refusal, draft }: { refusal: Refusal; draft: Draft }): ReactNode {
  const prose = useProse();
  const { rule, offers, changes } = refusal;
  return (
    <Callout tone="warning">
      <p>{prose(refusal.message)}</p>
      {rule && !refusal.message.includes(rule.text) && (
        <p className="muted">
          <code>{plainLine(rule.text)}</code> in <ConfigFile file={rule.file} />
        </p>
      )}
      <Offers offers={offers} onAgree={(consents) => setConsents([...draft.consents, ...consents])}>
        {changes.length > 0 && (
          <Button look="link" onClick={() => leaveOut(changes)}>
            Leave out {formatList([...new Set(changes.map((change) => plainLine(change.name)))])}
          </Button>
        )}
      </Offers>
    </Callout>
  );
}

function ReviewBody({ review, draft, stale, unproven = [] }: Extract<Resolution, { review: Review }>): ReactNode {
  const prose = useProse();
  const refused = new Set(review.refusals.flatMap(({ changes }) => changes.map(changeId)));
  const accepted = draft.changes.filter((change) => !refused.has(changeId(change)));
  const settings = useSettings(accepted, 12);
  const projects = review.refusals.length === 0 ? (review.projects ?? []) : [];
  const inProjects = new Set(projects.flatMap(({ files }) => files));
  return (
    <>
      {stale && (
        <Callout tone="danger">
          The files changed while you were reading, so nothing was written. This is the review as they stand now.
        </Callout>
      )}
      {unproven.map((refusal) => (
        <Unproven key={refusal.message} refusal={refusal} />
      ))}
      <ProfileNote />
      {review.refusals.map((refusal) => {
        if (refusal.asks)
          return (
            <TrustQuestion
              key={refusal.asks.untrusted?.fingerprint + refusal.message}
              server={refusal.asks}
              changes={refusal.changes}
            />
          );
        const Card = isConfirmation(refusal) ? Loosening : RefusalCard;
        return <Card key={refusal.message} refusal={refusal} draft={draft} />;
      })}
      {draft.consents.length > 0 && (
        <Callout tone="accent" action={{ label: 'Take that back', onClick: () => setConsents([]) }}>
          You agreed to {formatList(draft.consents.map((consent) => AGREED[consent]))}.
        </Callout>
      )}
      {review.refusals.every(isConfirmation) && <Causes review={review} changes={draft.changes} />}
      <ReviewedEntries draft={draft} review={review} />
      <DraftedSettings settings={settings} />
      {review.entries.length === draft.changes.length && <Overhead review={review} />}
      <ByProject projects={projects} files={review.files} />
      <Bullets lines={review.notes.filter((note) => !review.causes.includes(note)).map(prose)} />
      {review.refusals.length === 0 && (
        <p className="takes-effect">
          <Clock />
          {review.files.length > 0 ? plainText(review.takesEffect) : 'No file needs to change.'}
        </p>
      )}
      {review.files
        .filter(({ path }) => !inProjects.has(path))
        .map((file) => (
          <FileDiffCard key={file.path} file={file} />
        ))}
    </>
  );
}

function Answer({ resolution }: { resolution: Resolution | null }): ReactNode {
  if (!resolution) {
    return <Loading>Checking the changes against the client's rules…</Loading>;
  }
  if ('review' in resolution) return <ReviewBody {...resolution} />;
  return (
    <Callout tone="danger" action={{ label: 'Review again', onClick: reviewNow }}>
      {plainText(resolution.error)}
    </Callout>
  );
}

export function ReviewDialog(): ReactNode {
  const [inventory, figure] = [useInventory(), useFigure()];
  const draft = useStore((state) => state.draft);
  const writing = useStore((state) => state.writing);
  const resolution = useStore((state) => (state.resolution?.draft === state.draft ? state.resolution : null));
  const ready = applicable(resolution);
  const claim = unobstructed(resolution) ?? figure;

  return (
    <Modal
      wide
      title="Review changes"
      description={
        <>
          <Saving changes={draft.changes.length} claim={claim} />
          {!draft.changes.some(isCell) && <small>{caveatsOf(inventory, claim)}</small>}
        </>
      }
      onClose={closeDialog}
      footer={
        <>
          <ScopePicker />
          <span className="spacer" />
        </>
      }
      cancel="Keep editing"
      confirm={{ label: 'Apply', disabled: !ready, busy: writing, onClick: () => ready && apply(draft, ready) }}
    >
      <Answer resolution={resolution} />
    </Modal>
  );
}
