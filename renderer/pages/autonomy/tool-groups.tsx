import { memo, type ReactNode, useMemo } from 'react';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { ConnectButton, ServerMark, ServerStatus, serverTitle } from '../../common/server-status.tsx';
import { colourOf } from '../../parts/colours.ts';
import { LongList } from '../../parts/long-list.tsx';
import { useFromDrafted, useInventory } from '../../state/drafted-context.tsx';
import type { Group } from './arrange.ts';
import { ToolLine } from './tool-line.tsx';
import { useUses } from './usage.tsx';

const LINE_HEIGHT = 27;

/** A tool, or the heading of its server. */
type Line = Tool | Group;

const keyOf = (line: Line): string => ('id' in line ? line.id : JSON.stringify(line.server?.name ?? null));

function ServerHeading({ server }: Pick<Group, 'server'>): ReactNode {
  return (
    <>
      <ServerMark server={server} />
      <h3 className="clip">{serverTitle(server?.name ?? null)}</h3>
      <span className="clip muted">
        <ServerStatus server={server} />
      </span>
      {server?.measuredAt === null && <ConnectButton server={server} />}
    </>
  );
}

interface ToolGroupsProps {
  groups: readonly Group[];
  /** Whether the page lists too many tools to draw them all. */
  long: boolean;
  /** Takes the place of the server's name, where the section has given that already. */
  heading?: ReactNode;
}

export const ToolGroups = memo(function ToolGroups({ groups, long, heading }: ToolGroupsProps): ReactNode {
  const inventory = useInventory();
  const usesOf = useUses();
  const lines = useMemo(() => groups.flatMap((group): Line[] => [group, ...group.tools]), [groups]);
  const scale = Math.max(1, ...groups.map((group) => group.tools[0]?.tokens ?? 0));
  const showUpfront = useFromDrafted(({ drafted }) => drafted.defers);

  return (
    <LongList className="groups" items={lines} keyOf={keyOf} height={LINE_HEIGHT} long={long}>
      {(line) =>
        'id' in line ? (
          <ToolLine
            tool={line}
            colour={colourOf(inventory, line.server)}
            {...{ scale, showUpfront }}
            {...usesOf(line)}
          />
        ) : (
          <div className="group-head row if-filled">
            {heading ?? <ServerHeading server={line.server} />}
            {showUpfront && line.server?.measuredAt !== null && (
              <span className="captions" aria-hidden>
                <span className="figure">up front</span>
                <span className="figure">loaded</span>
              </span>
            )}
          </div>
        )
      }
    </LongList>
  );
});
