import { BadgeCheck, Check, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import { useProse } from '../../common/short-paths.ts';
import { Callout } from '../../parts/callout.tsx';
import { Button } from '../../parts/controls.tsx';
import { Loading } from '../../parts/loading.tsx';
import { basisOf } from '../../state/basis.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { cancelJob } from '../../state/engine.ts';
import { VERIFY_CARD } from './new-release.tsx';
import { VerifyResult } from './verify-result.tsx';
import { type Run, useRun, verify } from './verifying.ts';

const DOES = [
  'Runs the client once, against a local mock model',
  'Gives it a scratch copy of your settings and Markdown',
  'Replays your servers from their last listings',
];
const DOES_NOT = ['Changes none of your files', 'Starts no real server or hook', 'Uses no credentials, spends nothing'];

function Promises({ label, icon, lines }: { label: string; icon: ReactNode; lines: string[] }): ReactNode {
  return (
    <ul aria-label={label}>
      {lines.map((line) => (
        <li key={line}>
          {icon}
          {line}
        </li>
      ))}
    </ul>
  );
}

function Answer({ run: { answer, basis } }: { run: Run }): ReactNode {
  const inventory = useInventory();
  const prose = useProse();
  if (!answer) {
    return (
      <Loading className="row muted">
        Waiting for {inventory.client.title} to connect its servers and send a request…
      </Loading>
    );
  }
  if ('error' in answer) return <Callout tone="danger">{prose(answer.error)}</Callout>;
  return <VerifyResult verification={answer} outdated={basis !== basisOf(inventory)} />;
}

export function VerifyCard(): ReactNode {
  const inventory = useInventory();
  const { title, version } = inventory.client;
  const run = useRun(inventory);
  const running = run?.answer === null;
  if (inventory.unverified) {
    return <p className="footnote">Verify cannot be run for {title}: Tare has no way to point it at a mock model.</p>;
  }
  return (
    <section id={VERIFY_CARD} className="card verify" aria-label="Verify" tabIndex={-1}>
      <div className="client-card-head">
        <div className="titled">
          <h2>Check the figures against {title} itself</h2>
          <p>Compares what {plainLine(version)} really sends with Tare's figures, kind by kind.</p>
        </div>
        {/* One button throughout, so that it keeps the focus. */}
        <Button look={run ? 'plain' : 'primary'} onClick={() => (running ? cancelJob('verify') : verify(inventory))}>
          {!running && <BadgeCheck />}
          {running ? 'Cancel' : 'Verify'}
        </Button>
      </div>
      <div className="verify-promises">
        <Promises label="What it does" icon={<Check />} lines={DOES} />
        <Promises label="What it leaves alone" icon={<ShieldCheck />} lines={DOES_NOT} />
      </div>
      {run && (
        <div className="verify-answer stack">
          <Answer run={run} />
        </div>
      )}
    </section>
  );
}
