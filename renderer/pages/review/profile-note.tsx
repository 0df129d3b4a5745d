import type { ReactNode } from 'react';
import { formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import { Callout } from '../../parts/callout.tsx';
import { replaceDraft, useStore } from '../../state/store.ts';

/** What the profile behind this draft could not do, and what it pushed aside. */
export function ProfileNote(): ReactNode {
  const origin = useStore((state) => state.origin);
  if (!origin) return null;
  const { profile, changes, missing, skipped, replaced } = origin;
  const dropped = replaced.filter((change) => !changes.includes(change));
  const restore = replaced.length > 0 && { label: 'Back to my draft', onClick: () => replaceDraft(replaced, null) };
  return (
    <Callout tone={missing.length + skipped.length > 0 ? 'warning' : 'accent'} action={restore}>
      <p>
        From the profile <b>{plainLine(profile.name)}</b>
        {dropped.length > 0 && `, in place of your draft of ${plural(dropped.length, 'change')}`}.
      </p>
      {missing.length > 0 && <p>Not here, so left out: {formatList(missing.map(plainLine), 20)}.</p>}
      {skipped.map((sentence) => (
        <p key={sentence}>{plainLine(sentence)}</p>
      ))}
    </Callout>
  );
}
