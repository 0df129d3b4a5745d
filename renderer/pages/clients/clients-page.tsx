import './clients.css';
import './verify.css';
import { type ReactNode, useState } from 'react';
import type { Comparison } from '../../../shared/comparison.ts';
import { plainText } from '../../../shared/inventory/format.ts';
import { Callout } from '../../parts/callout.tsx';
import { Loading } from '../../parts/loading.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { CopyDialog } from './copy-dialog.tsx';
import { ServersCard } from './servers-card.tsx';
import { TotalsCard } from './totals-card.tsx';
import { useComparisons } from './use-comparisons.ts';
import { VerifyCard } from './verify-card.tsx';

function Compared({ comparisons }: { comparisons: Comparison[] }): ReactNode {
  const { servers } = useInventory();
  const [copying, setCopying] = useState<string | null>(null);
  const server = servers.find(({ name }) => name === copying);
  return (
    <>
      <TotalsCard comparisons={comparisons} />
      <ServersCard comparisons={comparisons} onCopy={setCopying} />
      {server && <CopyDialog server={server} comparisons={comparisons} onClose={() => setCopying(null)} />}
    </>
  );
}

function Comparisons(): ReactNode {
  const answer = useComparisons(useInventory());
  if (answer)
    return 'error' in answer ? (
      <Callout tone="danger">{plainText(answer.error)}</Callout>
    ) : (
      <Compared comparisons={answer.value} />
    );
  return <Loading className="card loading comparing">Weighing your servers in every client…</Loading>;
}

export function ClientsPage(): ReactNode {
  return (
    <div className="clients stack">
      <Comparisons />
      <VerifyCard />
    </div>
  );
}
