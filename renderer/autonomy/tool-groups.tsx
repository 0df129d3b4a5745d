import { type ReactNode, useState } from 'react';
import { formatCount, plural } from '../../shared/format.ts';
import { colourOf } from '../parts/colours.ts';
import { Button } from '../parts/controls.tsx';
import { ConnectButton, ServerMark, ServerStatus, serverTitle } from '../parts/server-status.tsx';
import { useSheet } from '../state/sheet-context.tsx';
import { firstTools, type Group } from './arrange.ts';
import { ToolLine } from './tool-line.tsx';
import { useUses } from './usage.tsx';

/** Lines that a section draws at a time, so that it opens at once with thousands of tools. */
const PAGE_OF_LINES = 200;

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
  /** Takes the place of the server's name, where the section has given that already. */
  heading?: ReactNode;
}

export function ToolGroups({ groups, heading }: ToolGroupsProps): ReactNode {
  const sheet = useSheet();
  const usesOf = useUses();
  const [limit, setLimit] = useState(PAGE_OF_LINES);
  const hidden = groups.reduce((sum, group) => sum + group.tools.length, 0) - limit;
  const scale = Math.max(1, ...groups.map((group) => group.tools[0]?.tokens ?? 0));
  const showUpfront = sheet.drafted.defers;

  return (
    <>
      {firstTools(groups, limit).map(({ server, tools }) => {
        const name = server?.name ?? null;
        const colour = colourOf(sheet.inventory, name);
        return (
          <div key={JSON.stringify(name)} className="group">
            <div className="group-head">
              {heading ?? <ServerHeading server={server} />}
              {showUpfront && server?.measuredAt !== null && (
                <span className="captions" aria-hidden>
                  <span className="figure">up front</span>
                  <span className="figure">loaded</span>
                </span>
              )}
            </div>
            <ul>
              {tools.map((tool) => (
                <ToolLine
                  key={tool.id}
                  {...{ tool, colour, scale, showUpfront }}
                  {...sheet.stateOf(tool)}
                  {...usesOf(tool)}
                />
              ))}
            </ul>
          </div>
        );
      })}
      {hidden > 0 && (
        <p className="section-note">
          <Button look="small" onClick={() => setLimit(limit + PAGE_OF_LINES)}>
            Show {formatCount(Math.min(hidden, PAGE_OF_LINES))} more
          </Button>
          {plural(hidden, 'tool')} not shown
        </p>
      )}
    </>
  );
}
