import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatAge, formatCount, formatList, plainLine, plainText } from '../../../shared/inventory/format.ts';
import { toolId } from '../../../shared/inventory/inventory.ts';
import type { ToolCheck, Verification } from '../../../shared/verification.ts';
import { useProse } from '../../common/short-paths.ts';
import { Bullets } from '../../parts/bullets.tsx';
import { Tag, type Tone } from '../../parts/controls.tsx';
import { Scrolling } from '../../parts/scrolling.tsx';
import { useNow } from '../../parts/use-now.ts';
import { VerifyKinds } from './verify-kinds.tsx';

const OUTCOMES: Record<Verification['outcome'], { title: string; icon: ReactNode }> = {
  matches: { title: 'The figures match', icon: <CircleCheck className="accent" /> },
  differs: { title: 'The figures differ', icon: <CircleAlert className="danger" /> },
  incomplete: { title: 'The figures match, as far as they go', icon: <TriangleAlert className="warning" /> },
  'not-run': { title: 'Nothing was compared', icon: <TriangleAlert className="warning" /> },
};

/** The gravest first. */
const RESULTS: { result: ToolCheck['result']; title: string; tone: Tone }[] = [
  { result: 'off-yet-sent', title: 'Off, yet still sent', tone: 'danger' },
  { result: 'differs', title: 'Tools that differ', tone: 'danger' },
  { result: 'learnt', title: 'Built-ins learnt from this run', tone: 'accent' },
  { result: 'unseen', title: 'Not shown by this run', tone: 'warning' },
  { result: 'match', title: 'Matching tools', tone: 'plain' },
];

function describeSide({ presence, tokens }: ToolCheck['sent']): string {
  if (presence === 'absent') return 'not sent';
  if (presence === 'search') return 'by search';
  return `${formatCount(tokens)} · ${presence === 'whole' ? 'whole' : 'one line'}`;
}

function Checks({ checks }: { checks: ToolCheck[] }): ReactNode {
  return (
    <table className="verify-checks">
      <thead>
        <tr>
          <th scope="col">Tool</th>
          <th scope="col">Tare says</th>
          <th scope="col">Sent</th>
        </tr>
      </thead>
      <tbody>
        {checks.map((check) => (
          <tr key={`${toolId(check)} ${check.wireName}`}>
            <th scope="row">
              <code>{plainLine(check.wireName)}</code>
              {check.note && <small className="muted">{plainLine(check.note)}</small>}
            </th>
            <td>{describeSide(check.expected)}</td>
            <td>{check.result === 'unseen' ? 'unknown' : describeSide(check.sent)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function VerifyResult({ verification, outdated }: { verification: Verification; outdated: boolean }): ReactNode {
  const { outcome, summary, client, at, isolated, tools, request, kinds, unlisted, unseen, output } = verification;
  const prose = useProse();
  const facts = [
    plainLine(`${client.title} ${client.version}`),
    formatAge(at, useNow()),
    outcome !== 'not-run' && (isolated ? 'with no network but loopback' : 'not cut off from the network'),
  ];
  const blind = [
    ...(unlisted.length > 0
      ? [`The tools of ${formatList(unlisted.map(plainLine))}. Connect, then verify again.`]
      : []),
    ...unseen,
  ];
  return (
    <>
      <div className="verify-outcome" role="status">
        {OUTCOMES[outcome].icon}
        <h3>
          {OUTCOMES[outcome].title} {outdated && <Tag tone="warning">your setup has changed since</Tag>}
        </h3>
        <p>{prose(summary)}</p>
        <small className="muted">{facts.filter(Boolean).join(' · ')}</small>
      </div>
      {request && <VerifyKinds kinds={kinds} request={request} />}
      {RESULTS.map(({ result, title, tone }) => {
        const checks = tools.filter((check) => check.result === result);
        if (checks.length === 0) return null;
        return (
          <details key={result} open={tone === 'danger'}>
            <summary>
              {title} <Tag tone={tone}>{formatCount(checks.length)}</Tag>
            </summary>
            <Scrolling className="verify-list">
              <Checks checks={checks} />
            </Scrolling>
          </details>
        );
      })}
      {output.length > 0 && (
        <section className="trouble" aria-label="The client's last output">
          <h3>The client's last output</h3>
          <Scrolling as="pre" className="code">
            {plainText(output.join('\n'))}
          </Scrolling>
        </section>
      )}
      {blind.length > 0 && (
        <section className="trouble" aria-label="What it cannot see">
          <h3>What it cannot see</h3>
          <Bullets muted lines={blind.map(prose)} />
        </section>
      )}
    </>
  );
}
