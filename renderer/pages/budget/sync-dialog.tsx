import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import type { Consent, Refusal } from '../../../shared/changes/draft.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import { describeSynced, type SyncReview } from '../../../shared/sync.ts';
import { FileDiffCard } from '../../common/file-diff.tsx';
import { Modal } from '../../common/modal.tsx';
import { Offers } from '../../common/offers.tsx';
import { UntrustedDetails } from '../../common/servers/trust-dialog.tsx';
import { useProse } from '../../common/short-paths.ts';
import { useAnswer } from '../../common/use-answer.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { Callout } from '../../parts/callout.tsx';
import { Loading } from '../../parts/loading.tsx';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { attempt, cancelJob, loadView } from '../../state/engine.ts';
import { showNotice, useStore } from '../../state/store.ts';

const NO_PROFILE = '';

interface Steps {
  onTrust(fingerprint: string): void;
  onConsent(consents: Consent[]): void;
}

function Obstacle({ refusal: { message, asks, offers }, onTrust, onConsent }: { refusal: Refusal } & Steps): ReactNode {
  const prose = useProse();
  const fingerprint = asks?.untrusted?.fingerprint;
  return (
    <Callout
      tone="warning"
      action={
        fingerprint !== undefined && {
          label: `Trust ${plainLine(asks?.name ?? '')}`,
          onClick: () => onTrust(fingerprint),
        }
      }
    >
      <p>{prose(message)}</p>
      {asks && <UntrustedDetails server={asks} />}
      <Offers offers={offers} onAgree={onConsent} />
    </Callout>
  );
}

function Planned({ review, onConnect, ...steps }: { review: SyncReview; onConnect(): void } & Steps): ReactNode {
  const prose = useProse();
  const { refusals, unlisted, clients, files } = review;
  if (refusals.length > 0) {
    const questions = refusals.filter(({ asks }) => asks);
    const isListingNext = questions.length === 0 && unlisted.length > 0;
    return (
      <>
        {isListingNext && (
          <Callout tone="accent" action={{ label: 'Connect', onClick: onConnect }}>
            Tare has to list the tools of {plainLine(formatList(unlisted))} first.
          </Callout>
        )}
        {(questions.length > 0 ? questions : refusals).map((refusal) => (
          <Obstacle key={refusal.message} refusal={refusal} {...steps} />
        ))}
      </>
    );
  }
  return (
    <>
      <ul className="sync-clients divided framed" aria-label="By client">
        {clients.map((client) => (
          <li key={client.id}>
            <b>{client.title}</b> {describeSynced(client)}
            <Bullets lines={client.notes.map(prose)} />
          </li>
        ))}
      </ul>
      {files.map((file) => (
        <FileDiffCard key={file.path} file={file} />
      ))}
    </>
  );
}

interface SyncDialogProps {
  /** The clients and the profile that the team's file has. */
  named: readonly string[];
  held: string | null;
  onClose(): void;
}

export function SyncDialog({ named, held, onClose }: SyncDialogProps): ReactNode {
  const [{ client: open }, prose] = [useInventory(), useProse()];
  const choices = useStore(({ view }) => view?.clients) ?? [];
  const profiles = useStore(({ view }) => view?.profiles)?.filter(({ shared }) => shared) ?? [];
  const [clients, setClients] = useState(named.length > 0 ? [] : [open.id]);
  const [profile, setProfile] = useState(held ?? NO_PROFILE);
  const [consents, setConsents] = useState<Consent[]>([]);
  const [round, setRound] = useState({ connect: false });
  const [busy, setBusy] = useState(false);
  const wish = useMemo(() => ({ clients, profile: profile || undefined, consents }), [clients, profile, consents]);
  const ask = useCallback(() => window.tare.reviewSync({ wish, ...round }), [wish, round]);
  const answer = useAnswer(ask);
  useEffect(() => () => void cancelJob('reviewSync'), []);
  const review = answer?.ask === ask && 'value' in answer ? answer.value : null;

  const again = (): void => setRound({ ...round });
  const trust = (fingerprint: string): Promise<void> =>
    attempt(() => window.tare.trust({ fingerprints: [fingerprint] }).then(again));
  const toggle = (id: string): void => {
    // A yes is for the clients that were on screen.
    setConsents([]);
    setClients(clients.includes(id) ? clients.filter((other) => other !== id) : [...clients, id]);
  };
  async function apply(reviewId: string): Promise<void> {
    if (busy) return;
    setBusy(true);
    await attempt(async () => {
      const isWritten = await window.tare.applySync({ wish, reviewId });
      await loadView();
      if (isWritten) onClose();
      else again();
      const stale =
        'The files changed while you were reading, so nothing was written. This is the review as they stand now.';
      showNotice(
        isWritten
          ? { tone: 'done', text: 'Synced. Commit the files, and your team has the same in each client.' }
          : { tone: 'error', text: stale },
      );
    });
    setBusy(false);
  }

  const isReady = review !== null && review.refusals.length === 0 && review.files.length > 0;
  return (
    <Modal
      wide
      title="Sync the team's clients"
      description={`Each client's project files get the project's servers${review?.source ? `, as ${review.source} has them` : ''}${profile && ', and the profile'}.`}
      onClose={onClose}
      footer={
        profiles.length > 0 && (
          <>
            <Menu trigger={`Profile: ${profile || 'none'}`}>
              <MenuChoices
                heading="The profile that has to hold"
                value={profile}
                choices={[
                  ...(held ? [] : [{ value: NO_PROFILE, title: 'None' }]),
                  ...profiles.map(({ name }) => ({ value: name, title: name })),
                ]}
                onPick={setProfile}
              />
            </Menu>
            <span className="spacer" />
          </>
        )
      }
      confirm={{ label: 'Apply', disabled: !isReady, busy, onClick: () => review && apply(review.id) }}
    >
      <fieldset className="sync-choices wrapping">
        <legend className="spoken">The team's clients</legend>
        {choices
          .filter(({ hasProjectFiles }) => hasProjectFiles)
          .map(({ id, title }) => (
            <label key={id} className="row">
              <input
                type="checkbox"
                checked={named.includes(id) || clients.includes(id)}
                disabled={named.includes(id)}
                onChange={() => toggle(id)}
              />
              {title}
            </label>
          ))}
      </fieldset>
      {answer?.ask !== ask && <Loading>Planning for each client…</Loading>}
      {answer?.ask === ask && 'error' in answer && <Callout tone="danger">{prose(answer.error)}</Callout>}
      {review && (
        <Planned
          review={review}
          onTrust={trust}
          onConsent={(more) => setConsents([...consents, ...more])}
          onConnect={() => setRound({ connect: true })}
        />
      )}
    </Modal>
  );
}
