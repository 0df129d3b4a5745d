import { Pin } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { formatTokens, plainLine } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { LineName, LineTags, stepThroughLines } from '../../common/line-parts.tsx';
import { serverTitle } from '../../common/server-status.tsx';
import { tagsOf } from '../../common/tags.ts';
import { Switch, Tag } from '../../parts/controls.tsx';
import { formatExact } from '../../parts/figures.ts';
import { useToolState } from '../../state/drafted-context.tsx';
import { isLocked, type ToolState } from '../../state/drafted-inventory.ts';
import { openDialog, switchTools } from '../../state/store.ts';
import { isFoundBySearch } from '../../state/wrappers.ts';
import { LineAutonomy } from './autonomy-controls.tsx';
import type { Use } from './usage.tsx';

interface ToolLineProps extends Use {
  tool: Tool;
  colour: string;
  /** The tokens that fill the bar. */
  scale: number;
  showUpfront: boolean;
}

export function ToolSwitch({ tool, state }: { tool: Tool; state: ToolState }): ReactNode {
  return (
    <Switch
      label={`${plainLine(tool.name)} (${serverTitle(tool.server)})`}
      on={state.on}
      disabled={isLocked(tool, state)}
      onSwitch={(on) => switchTools([tool], () => on)}
    />
  );
}

export const ToolLine = memo(function ToolLine({
  tool,
  colour,
  scale,
  showUpfront,
  use,
  called,
  kept,
}: ToolLineProps): ReactNode {
  const state = useToolState(tool);
  const { tokens, upfront } = state;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside it.
    <div className="tool row" data-sent={state.sent} onKeyDown={stepThroughLines}>
      <div className="tool-label row wrapping">
        <LineName
          name={plainLine(tool.name)}
          summary={tool.summary}
          onOpen={() => openDialog({ kind: 'tool', id: tool.id })}
        />
        <LineTags tags={tagsOf(tool, state)} />
        {kept && (
          <Tag title="Fit to budget leaves it on.">
            <Pin />
            keep
          </Tag>
        )}
        {use && <span className={called ? 'tool-use' : 'tool-use muted'}>{use}</span>}
      </div>
      {tokens === null || isFoundBySearch(tool) ? (
        <span className="tool-unknown">{tokens === null ? formatTokens(null) : 'found by search'}</span>
      ) : (
        <>
          <span className="tool-bar">
            <span style={{ width: `${Math.min(100, (tokens / scale) * 100)}%`, background: colour }} />
          </span>
          {showUpfront && (
            <span className="figure" data-unit=" up front,">
              {formatExact(upfront ?? tokens)}
            </span>
          )}
          <span className={showUpfront ? 'figure muted' : 'figure'} data-unit=" tokens">
            {formatExact(tokens)}
          </span>
        </>
      )}
      <LineAutonomy tool={tool} state={state} />
      <ToolSwitch tool={tool} state={state} />
    </div>
  );
});
