import type { ReactNode } from 'react';
import { exportNotes } from '../../../shared/profile.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';

/** The subagents that will not follow the profile, and why it was not saved. */
export function SavingNotes({ exports, problem }: { exports?: string[]; problem: string | null }): ReactNode {
  const prose = useProse();
  return (
    <>
      {exportNotes(exports).map((note) => (
        <Callout key={note} tone="warning">
          {prose(note)}
        </Callout>
      ))}
      {problem && <Callout tone="danger">{prose(problem)}</Callout>}
    </>
  );
}
