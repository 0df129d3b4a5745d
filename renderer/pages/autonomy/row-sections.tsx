import { BookOpen, Globe, KeyRound, Pencil, Terminal, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode, useMemo } from 'react';
import { ROW_TITLES, type Row } from '../../../shared/base/rows.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { SHORT_LIST } from '../../parts/long-list.tsx';
import { fillOf } from '../../parts/meter.tsx';
import { useDrafted, useInventory } from '../../state/drafted-context.tsx';
import { byRow } from './arrange.ts';
import { Section } from './section.tsx';
import { describeTally, type Tally, tally } from './tally.ts';
import { ToolGroups } from './tool-groups.tsx';

const ICONS: Record<Row, ReactNode> = {
  read: <BookOpen />,
  sensitive: <KeyRound />,
  change: <Pencil />,
  overwrite: <TriangleAlert />,
  execute: <Terminal />,
  external: <Globe />,
};

interface RowProps {
  arranged: ReturnType<typeof byRow>[number];
  sum: Tally;
  fill: string;
  searching: boolean;
  long: boolean;
}

const RowSection = memo(function RowSection({ arranged: { row, tools, groups }, long, ...rest }: RowProps): ReactNode {
  const { unverified } = useInventory();
  const subtitle = unverified && rest.sum.on === 0 ? 'No MCP tool on · built-ins unknown' : describeTally(rest.sum);
  return (
    <Section icon={ICONS[row]} title={ROW_TITLES[row]} subtitle={subtitle} tools={tools} {...rest}>
      {groups.length > 0 ? (
        <ToolGroups groups={groups} long={long} />
      ) : (
        <p className="section-note row quiet">No known tool is in this row.</p>
      )}
    </Section>
  );
});

export function RowSections({ tools, searching }: { tools: readonly Tool[]; searching: boolean }): ReactNode {
  const draftedInventory = useDrafted();
  const arranged = useMemo(() => byRow(draftedInventory.inventory, tools), [draftedInventory.inventory, tools]);
  const rows = arranged
    .filter(({ groups }) => !searching || groups.length > 0)
    .map((entry) => ({ entry, sum: tally(draftedInventory, entry.tools) }));
  const scale = Math.max(1, ...rows.map(({ sum }) => sum.tokens));

  return rows.map(({ entry, sum }) => (
    <RowSection
      key={entry.row}
      arranged={entry}
      sum={sum}
      fill={fillOf(draftedInventory.inventory, sum.tokensByServer, scale)}
      searching={searching}
      long={tools.length > SHORT_LIST}
    />
  ));
}
