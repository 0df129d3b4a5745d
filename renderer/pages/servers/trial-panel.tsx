import { formatProgress } from '../../../shared/inventory/format.ts';
import '../../common/servers/consent.css';
import { LoaderCircle, Plug, ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import { ServerTrouble } from '../../common/server-status.tsx';
import { EntryCost, Overhead } from '../../common/servers/entry-cost.tsx';
import { UntrustedDetails } from '../../common/servers/trust-dialog.tsx';
import { Button } from '../../parts/controls.tsx';
import { cancelJob } from '../../state/engine.ts';
import type { Trial } from './use-trial.ts';

function Status({ trial }: { trial: Trial }): ReactNode {
  const entry = trial.current ? trial.review?.entries[0] : undefined;
  if (trial.connecting) return plainLine(formatProgress(entry?.server.progress));
  if (trial.asking) return 'waits for your trust';
  if (entry?.server.state === 'needs-sign-in')
    return `needs sign-in · ${formatTokens(null)}. Sign in from the list once it is saved.`;
  if (entry && !['not-connected', 'untrusted'].includes(entry.server.state)) return <EntryCost entry={entry} />;
  return `${formatTokens(null)} · Connect starts it once and lists its tools. Nothing is saved.`;
}

/** What the server in the form will cost, before it is saved. */
export function TrialPanel({ trial, onConnect }: { trial: Trial; onConnect(): void }): ReactNode {
  const { connecting, asking } = trial;
  const server = trial.current && !connecting ? trial.review?.entries[0]?.server : undefined;
  return (
    <section className="trial stack framed" aria-label="Cost">
      <div className="trial-head row">
        <div className="titled">
          <h3>What it will cost</h3>
          <p aria-live="polite">
            <Status trial={trial} />
          </p>
        </div>
        {!asking && (
          <Button onClick={() => (connecting ? cancelJob('connectDraft') : onConnect())}>
            {connecting ? <LoaderCircle className="spin" /> : <Plug />}
            {connecting ? 'Cancel connecting' : 'Connect'}
          </Button>
        )}
      </div>
      {asking && (
        <div className="untrusted">
          <p>The project's own files decide what runs here, with your rights. Go on only if you trust this.</p>
          <UntrustedDetails server={asking} />
          {/* A button of its own, so that a double click on Connect cannot agree. */}
          <Button onClick={onConnect}>
            <ShieldQuestionMark />
            Trust and connect
          </Button>
        </div>
      )}
      {server && trial.review && <Overhead review={trial.review} />}
      {server && <ServerTrouble server={server} showCommand={false} />}
    </section>
  );
}
