// What the client's history in this project says of each tool, and which tools Fit must keep.
import { type ReactNode, useMemo } from 'react';
import { formatCoverage, formatUse, USAGE_DAYS, usesOf } from '../../../shared/budget/usage.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { useProse } from '../../common/short-paths.ts';
import { useNow } from '../../parts/use-now.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useStore } from '../../state/store.ts';

export interface Use {
  /** Null while it is unknown. */
  use: string | null;
  called: boolean;
  kept: boolean;
}

export function useUses(): (tool: Tool) => Use {
  const usage = useStore(({ view }) => view?.usage?.here ?? null);
  const keep = useStore(({ view }) => view?.preferences.keep);
  const now = useNow();
  return useMemo(() => {
    const [uses, kept] = [usage && usesOf(usage), new Set(keep)];
    return ({ id, wireName }) => {
      const use = uses?.get(wireName);
      return { use: usage && formatUse(usage, wireName, now), called: use !== undefined, kept: kept.has(id) };
    };
  }, [usage, keep, now]);
}

export function UsageNote(): ReactNode {
  const {
    client: { title },
    unverified,
  } = useInventory();
  const report = useStore(({ view }) => view?.usage ?? null);
  const prose = useProse();
  const sentence = report?.here
    ? `Calls are from ${title}'s history in this project: ${formatCoverage(report.here)}.`
    : `How often each tool is called is unknown: ${unverified ? `Tare cannot read ${title}'s history` : `${title} has no history here from the last ${USAGE_DAYS} days`}.`;
  return (
    <div className="footnote usage-note">
      <p>{report ? sentence : `Reading ${title}'s history…`}</p>
      {report?.warnings.slice(0, 3).map((warning) => (
        <p key={warning} className="warning">
          {prose(warning)}
        </p>
      ))}
    </div>
  );
}
