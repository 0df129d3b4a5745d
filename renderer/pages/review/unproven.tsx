import type { ReactNode } from 'react';
import type { Refusal } from '../../../shared/changes/draft.ts';
import { formatList, plainLine, plainText } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { leaveOut } from '../../state/store.ts';

/** A gateway's entry that did not list when Apply tried it. */
export function Unproven({ refusal: { message, changes } }: { refusal: Refusal }): ReactNode {
  const prose = useProse();
  const [cause = '', ...printed] = message.split('\n');
  return (
    <Callout tone="danger">
      <p>{prose(cause)}</p>
      {printed.length > 0 && (
        <Scrolling as="pre" className="code">
          {plainText(printed.join('\n'))}
        </Scrolling>
      )}
      <p className="muted">Nothing was written. Apply tries again.</p>
      <div className="offers if-filled">
        <Button look="link" onClick={() => leaveOut(changes)}>
          Leave out {formatList(changes.map((change) => plainLine(change.name)))}
        </Button>
      </div>
    </Callout>
  );
}
