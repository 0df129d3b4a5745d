import type { ReactNode } from 'react';
import type { Change } from '../../../shared/changes/change.ts';
import { isAnySwitch } from '../../../shared/changes/change.ts';
import type { Review } from '../../../shared/changes/draft.ts';
import { formatTokens } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';

const isMeantToSave = (change: Change): boolean =>
  isAnySwitch(change) ? !change.enabled : change.kind === 'slim' && change.settings.mode !== 'off';

/** What a person would not expect: a large side effect, or a request that grows where it was to shrink. */
export function Causes({ review: { saving, causes }, changes }: { review: Review; changes: Change[] }): ReactNode {
  const prose = useProse();
  const growth = Math.max(0, -(saving ?? 0));
  if (causes.length === 0 && !(growth > 0 && changes.every(isMeantToSave))) return null;
  return (
    <Callout tone={growth > 0 ? 'warning' : 'accent'}>
      {growth > 0 && (
        <p>
          <b>Every request grows by {formatTokens(growth)}.</b>
        </p>
      )}
      {causes.map((cause) => (
        <p key={cause}>{prose(cause)}</p>
      ))}
    </Callout>
  );
}
