import type { ReactNode } from 'react';
import { formatCount } from '../../../shared/inventory/format.ts';
import type { Figures, KindCheck } from '../../../shared/verification.ts';
import { useProse } from '../../common/short-paths.ts';
import { Tag } from '../../parts/controls.tsx';

const TAGS: Record<KindCheck['result'], ReactNode> = {
  match: null,
  differs: <Tag tone="danger">differs</Tag>,
  reworded: <Tag tone="warning">worded otherwise</Tag>,
};

/** With more, the table would push the other kinds out of sight. */
const MOST_FAULTS = 8;

const cellsOf = ({ expected, sent }: Figures): ReactNode => (
  <>
    <td>{formatCount(expected)}</td>
    <td>{formatCount(sent)}</td>
  </>
);

export function VerifyKinds({ kinds, request }: { kinds: KindCheck[]; request: Figures }): ReactNode {
  const prose = useProse();
  return (
    <div className="verify-kinds">
      <table className="verify-checks" aria-label="The request by kind">
        <thead>
          <tr>
            <th scope="col">Kind</th>
            <th scope="col">Tare says</th>
            <th scope="col">Sent</th>
          </tr>
        </thead>
        <tbody>
          {kinds.map((check) => (
            <tr key={check.kind}>
              <th scope="row">
                {check.title} {TAGS[check.result]}
                {check.faults.slice(0, MOST_FAULTS).map(({ name, note }) => (
                  <small key={name} className="muted">
                    <code>{prose(name)}</code> {note}
                  </small>
                ))}
                {check.faults.length > MOST_FAULTS && (
                  <small className="muted">
                    and {formatCount(check.faults.length - MOST_FAULTS)} more, which <code>tare verify</code> lists
                  </small>
                )}
              </th>
              {cellsOf(check)}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Whole request</th>
            {cellsOf(request)}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
