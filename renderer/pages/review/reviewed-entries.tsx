import '../../common/servers/reviewed-entries.css';
import type { ReactNode } from 'react';
import { changeId } from '../../../shared/changes/change.ts';
import type { Draft, Review } from '../../../shared/changes/draft.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import { EntryTag } from '../../common/servers/drafted-entry.tsx';
import { EntryCost } from '../../common/servers/entry-cost.tsx';
import { entriesIn } from '../../state/changes.ts';

export function ReviewedEntries({ draft, review }: { draft: Draft; review: Review }): ReactNode {
  const refused = new Set(review.refusals.flatMap(({ changes }) => changes.map(changeId)));
  const changes = entriesIn(draft.changes).filter((change) => !refused.has(changeId(change)));
  if (changes.length === 0) return null;
  return (
    <ul className="reviewed-entries divided framed" aria-label="Servers">
      {changes.map((change) => {
        const entry = review.entries.find(({ server }) => server.name === change.name);
        return (
          <li key={change.name} className="row wrapping">
            <b className="clip">{plainLine(change.name)}</b>
            <EntryTag change={change} suffix="" />
            <small>{entry && <EntryCost entry={entry} />}</small>
          </li>
        );
      })}
    </ul>
  );
}
