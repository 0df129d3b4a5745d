import { memo, type ReactNode, useMemo } from 'react';
import { formatServerState, formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Server, Tool } from '../../../shared/inventory/inventory.ts';
import { ServerShortcuts } from '../../common/server-shortcuts.tsx';
import {
  ConnectButton,
  ServerMark,
  ServerSwitch,
  ServerTag,
  ServerTrouble,
  serverTitle,
} from '../../common/server-status.tsx';
import { SHORT_LIST } from '../../parts/long-list.tsx';
import { fillOf } from '../../parts/meter.tsx';
import { useNow } from '../../parts/use-now.ts';
import { useDrafted } from '../../state/drafted-context.tsx';
import { sharesIn } from '../../state/figure.ts';
import { useStore } from '../../state/store.ts';
import { byServer, type Group } from './arrange.ts';
import { Section } from './section.tsx';
import { asServer, describeTally, type Tally, tally } from './tally.ts';
import { ToolGroups } from './tool-groups.tsx';

function describeServer(server: Server | null, sum: Tally, now: number): string {
  if (!server) return describeTally(sum);
  const figures = server.measuredAt === null ? formatTokens(null) : describeTally(sum).replace(/^No/, 'no');
  // Its instructions may be sent all the same.
  const rest = sum.on === 0 && sum.upfront > 0 ? ` · ${formatTokens(sum.upfront)}` : '';
  return `${plainLine(formatServerState(server, now))} · ${figures}${rest}`;
}

interface ServerProps {
  group: Group;
  sum: Tally;
  fill: string;
  /** Where the server's switch stands. */
  on: boolean;
  searching: boolean;
  long: boolean;
}

const ServerSection = memo(function ServerSection({ group, on, long, ...rest }: ServerProps): ReactNode {
  const { server, tools } = group;
  const now = useNow();
  const groups = useMemo(() => [group], [group]);
  const name = server?.name ?? null;
  const shortcuts = useMemo(() => <ServerShortcuts server={name} />, [name]);
  const action = server && (server.measuredAt === null || !on || !server.enabled) && (
    <>
      <ServerTag server={server} />
      {on && <ConnectButton server={server} />}
    </>
  );
  return (
    <Section
      icon={<ServerMark server={server} />}
      title={serverTitle(name)}
      subtitle={describeServer(server, rest.sum, now)}
      tools={tools}
      action={action}
      control={server && !rest.searching && <ServerSwitch server={server} />}
      {...rest}
    >
      {server && <ServerTrouble server={server} />}
      {tools.length > 0 ? (
        <ToolGroups groups={groups} long={long} heading={!rest.searching && shortcuts} />
      ) : (
        <p className="section-note row quiet">
          {server?.measuredAt === null ? 'Its tools are unknown until it connects.' : 'It lists no tools.'}
        </p>
      )}
    </Section>
  );
});

export function ServerSections({ tools, searching }: { tools: readonly Tool[]; searching: boolean }): ReactNode {
  const draftedInventory = useDrafted();
  const shares = useStore((state) => sharesIn(draftedInventory, state));
  const arranged = useMemo(() => byServer(draftedInventory.inventory, tools), [draftedInventory.inventory, tools]);
  const groups = arranged
    .filter((group) => !searching || group.tools.length > 0)
    .map((group) => {
      const sum = tally(draftedInventory, group.tools);
      return { group, sum: searching ? sum : asServer(shares, sum, group.server?.name ?? null) };
    });
  const scale = Math.max(1, ...groups.map(({ sum }) => sum.tokens));

  return groups.map(({ group, sum }) => (
    <ServerSection
      key={JSON.stringify(group.server?.name ?? null)}
      group={group}
      sum={sum}
      fill={fillOf(draftedInventory.inventory, sum.tokensByServer, scale)}
      on={group.server === null || draftedInventory.isOn(group.server)}
      searching={searching}
      long={tools.length > SHORT_LIST}
    />
  ));
}
