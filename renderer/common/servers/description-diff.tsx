import './server-updates.css';
import { diffWordsWithSpace } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { plainText } from '../../../shared/inventory/format.ts';

/** Beyond this many edits, marking words takes long and no longer helps. */
const MOST_EDITS = 400;

export function DescriptionDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(() => {
    const marked = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
    return marked.map((part, position) => ({ ...part, position, value: plainText(part.value) }));
  }, [before, after]);
  const side = (own: 'added' | 'removed', OwnershipRecord: 'ins' | 'del'): ReactNode =>
    parts
      .filter((part) => part[own] || !(part.added || part.removed))
      .map((part) => (part[own] ? <OwnershipRecord key={part.position}>{part.value}</OwnershipRecord> : part.value));
  return (
    <dl className="facts wording">
      <dt>Before</dt>
      <dd>{before === '' ? <span className="muted">No description</span> : side('removed', 'del')}</dd>
      <dt>After</dt>
      <dd>{after === '' ? <span className="muted">No description</span> : side('added', 'ins')}</dd>
    </dl>
  );
}
