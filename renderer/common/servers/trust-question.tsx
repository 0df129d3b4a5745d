import './consent.css';
import { ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change } from '../../../shared/changes/change.ts';
import type { AskedServer } from '../../../shared/changes/draft.ts';
import { plainLine } from '../../../shared/inventory/format.ts';
import { Button } from '../../parts/controls.tsx';
import { attempt } from '../../state/engine.ts';
import { reviewNow } from '../../state/reviewing.ts';
import { leaveOut } from '../../state/store.ts';
import { ConfigFile } from '../config-file.tsx';
import { UntrustedDetails } from './trust-dialog.tsx';

/** In the review: the question before a project's server is moved or copied, or started to prove its gateway's entry. */
export function TrustQuestion({ server, changes }: { server: AskedServer; changes: Change[] }): ReactNode {
  const question = `Trust ${plainLine(server.name)}?`;
  const moves = changes.some(({ kind }) => kind === 'entry');
  const trust = (): Promise<void> =>
    attempt(async () => {
      await window.tare.trust({ fingerprints: server.untrusted ? [server.untrusted.fingerprint] : [] });
      reviewNow();
    });
  return (
    <section className="loosening untrusted" aria-label={question}>
      <h3>
        <ShieldQuestionMark className="accent" />
        {question}
      </h3>
      <p className="muted">
        {moves ? <ConfigFile file={server.source.file} /> : 'This project'} decides what it runs, with your rights.{' '}
        {moves
          ? 'In its new place it can start with no question'
          : 'Apply starts it, to see that it works behind the gateway'}
        , so go on only if you trust whoever wrote it.
      </p>
      <UntrustedDetails server={server} />
      <div className=" wrapping">
        <Button onClick={trust}>Trust it</Button>
        <Button onClick={() => leaveOut(changes)}>{moves ? 'Leave it where it is' : 'Leave it as it is'}</Button>
      </div>
    </section>
  );
}
