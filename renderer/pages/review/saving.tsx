import type { ReactNode } from 'react';
import { isCell } from '../../../shared/changes/cells.ts';
import type { ProjectOutcome } from '../../../shared/changes/draft.ts';
import type { Figure } from '../../../shared/changes/figure.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatCount, formatShort, formatTokens, plural } from '../../../shared/inventory/format.ts';
import { useStore } from '../../state/store.ts';

/** What is said of a draft. With neither a saving nor a caveat, the engine has yet to answer. */
export type Claim = Omit<Figure, 'drawn'>;

/** "save up to ~5.1 K tokens a request, in 6 projects" */
function Across({ projects, ending }: { projects: readonly ProjectOutcome[]; ending: string }): ReactNode {
  const own = projects.filter(({ path, before, after }) => path !== NEW_PROJECTS && before.request !== after.request);
  const counted = own.length > 0 ? own : projects;
  if (counted.some(({ before, after }) => before.unknown !== after.unknown)) return `· ${formatTokens(null)}`;
  const savings = counted.map(({ before, after }) => before.request - after.request);
  const [most, least] = [Math.max(0, ...savings), Math.min(0, ...savings)];
  if (most === least) return `make${ending} no difference up front`;
  const upTo = (tokens: number): ReactNode => (
    <>
      {new Set(savings).size > 1 && 'up to '}
      <b>{formatTokens(tokens)}</b>
    </>
  );
  return (
    <>
      {most > 0 && (
        <>
          save{ending} {upTo(most)}{' '}
        </>
      )}
      {least < 0 && (
        <>
          {most > 0 && 'and '}add{ending} {upTo(-least)}{' '}
        </>
      )}
      a request{' '}
      <span className="muted unbroken">· in {own.length > 0 ? plural(own.length, 'project') : 'new projects'}</span>
    </>
  );
}

/** "7 changes save ~5.1 K tokens a request · 31.9 K → 26.8 K" */
export function Saving({ changes, claim }: { changes: number; claim: Claim }): ReactNode {
  const { before, after, saving, caveat } = claim;
  const count = <b>{plural(changes, 'change')}</b>;
  const ending = changes === 1 ? 's' : '';
  const spans = useStore(({ draft }) => draft.changes.some(isCell));
  const projects = useStore(({ draft, figured }) =>
    figured?.changes === draft.changes ? figured.review.projects : undefined,
  );
  if (spans)
    return (
      <>
        {count} {projects && <Across projects={projects} ending={ending} />}
      </>
    );
  if (!saving) {
    return (
      <>
        {count} {saving === 0 ? `make${ending} no difference up front` : caveat && `· ${formatTokens(null)}`}
      </>
    );
  }
  // Rounding would hide a small saving, or seem to contradict it.
  const format = Math.abs(saving) < 1000 ? formatCount : formatShort;
  return (
    <>
      {count} {`${saving < 0 ? 'add' : 'save'}${ending}`} <b>{formatTokens(Math.abs(saving))}</b> a request{' '}
      <span className="muted unbroken">
        · {format(before.request)} → {format(after.request)}
      </span>
    </>
  );
}
