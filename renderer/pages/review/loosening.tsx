import '../../common/servers/consent.css';
import { ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { ROW_TITLES } from '../../../shared/base/rows.ts';
import type { Draft, Refusal } from '../../../shared/changes/draft.ts';
import { plainLine, plural } from '../../../shared/inventory/format.ts';
import { type Tool, toolId } from '../../../shared/inventory/inventory.ts';
import { serverTitle } from '../../common/server-status.tsx';
import { Button, Tag } from '../../parts/controls.tsx';
import { LongList } from '../../parts/long-list.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { leaveOut, setConsents } from '../../state/store.ts';

const idOf = ({ id }: Tool): string => id;

/** The question before tools run unasked. A guessed row may hide what a tool does, so those come first. */
export function Loosening({ refusal, draft }: { refusal: Refusal; draft: Draft }): ReactNode {
  const { tools: all } = useInventory();
  const named = new Set(refusal.changes.flatMap((change) => (change.kind === 'autonomy' ? [toolId(change)] : [])));
  const rules = new Set(all.filter(({ id }) => named.has(id)).map(({ ruleName }) => ruleName));
  const tools = all.filter(({ ruleName }) => rules.has(ruleName)).sort((a, b) => Number(b.guessed) - Number(a.guessed));
  const them = tools.length === 1 ? 'it' : 'them';
  const question = `Let ${plural(tools.length, 'tool')} run without asking?`;
  return (
    <section className="loosening" aria-label={question}>
      <h3>
        <ShieldQuestionMark className="accent" />
        {question}
      </h3>
      <p className="muted">The model can then call {them} with no question to you.</p>
      <LongList items={tools} keyOf={idOf} height={24}>
        {(tool) => (
          <>
            <code>{plainLine(tool.name)}</code>
            {tool.guessed && <Tag tone="warning">guessed</Tag>}
            <small className="muted">
              {serverTitle(tool.server)} · {ROW_TITLES[tool.row]}
            </small>
          </>
        )}
      </LongList>
      <div className=" wrapping">
        <Button look="primary" onClick={() => setConsents([...draft.consents, 'loosen'])}>
          Let {them} run
        </Button>
        <Button onClick={() => leaveOut(refusal.changes)}>Keep asking</Button>
      </div>
    </section>
  );
}
