import {
  type CSSProperties,
  type KeyboardEvent,
  memo,
  type ReactNode,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { type ToolUse, usesOf } from '../../../shared/budget/usage.ts';
import { formatShort } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { Dot, serverTitle } from '../../common/server-status.tsx';
import { colourOf } from '../../parts/colours.ts';
import { useFromDrafted, useInventory } from '../../state/drafted-context.tsx';
import { useHistory } from './preferences.ts';
import { ServerTile, TextTile, ToolTile } from './tile.tsx';
import { type Group, isFolded, type Measure, type Plot, plotsOf, TITLE_HEIGHT, tileCount } from './treemap-layout.ts';

/** A handful of tools would look absurd on the area that a thousand need. */
function heightFor(groups: Group[]): number {
  const tiles = tileCount(groups);
  return tiles <= 6 ? 160 : tiles <= 24 ? 260 : tiles <= 300 ? 380 : 460;
}

/** Left and Right go from tool to tool by weight, Up and Down from server to server, so that none is out of reach. */
function stepThroughTiles(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(event.target instanceof HTMLElement)) return;
  const tiles = [...event.currentTarget.querySelectorAll<HTMLElement>('button.tile')];
  const byServer = event.key === 'ArrowDown' || event.key === 'ArrowUp';
  const stops = byServer ? tiles.filter((tile, at) => tile.parentElement !== tiles[at - 1]?.parentElement) : tiles;
  const { target } = event;
  const here = stops.findIndex((tile) => (byServer ? tile.parentElement === target.parentElement : tile === target));
  stops[here + step]?.focus();
  event.preventDefault();
}

interface PlotProps {
  plot: Plot;
  measure: Measure;
  /** The id of the tile that Tab stops at, if it is in this plot. */
  current: string | undefined;
  alone: boolean;
  /** One tile stands for all its tools, and leads to them. */
  folded: boolean;
  uses: ReadonlyMap<string, ToolUse> | null;
  onPoint(id: string): void;
  onZoom(server: string | null): void;
}

const ServerPlot = memo(function ServerPlot({
  plot,
  measure,
  current,
  alone,
  folded,
  uses,
  onPoint,
  onZoom,
}: PlotProps): ReactNode {
  const { server, box, titled, prefix, tiles } = plot;
  const colour = colourOf(useInventory(), server);
  const share = useFromDrafted(({ drafted }) => drafted.shares.get(server)?.[measure] ?? 0);
  return (
    <div className="plot" style={{ ...box, '--colour': colour } as CSSProperties}>
      {titled && (
        <button
          type="button"
          className="plot-title row"
          style={{ height: TITLE_HEIGHT }}
          tabIndex={-1}
          title={`${serverTitle(server)}: ${alone ? 'back to all servers' : 'show it alone'}`}
          onClick={() => onZoom(server)}
        >
          <Dot colour={colour} />
          <b className="clip">{serverTitle(server)}</b>
          {box.width >= 110 && <span>{share > 0 ? `~${formatShort(share)}` : 'off'}</span>}
        </button>
      )}
      {folded && <ServerTile plot={plot} sent={share > 0} onZoom={onZoom} />}
      {(folded ? [] : tiles).map(({ tool, slim, tokens, box: place }) =>
        tool ? (
          <ToolTile
            key={tool.id}
            {...{ tool, prefix, measure, onPoint }}
            box={place}
            current={tool.id === current}
            calls={uses && (uses.get(tool.wireName)?.calls ?? 0)}
          />
        ) : (
          <TextTile key={slim ? 'slim' : 'text'} slim={slim} box={place} tokens={tokens} sent={share > 0} />
        ),
      )}
    </div>
  );
});

interface TreemapProps extends Pick<PlotProps, 'measure' | 'onPoint' | 'onZoom'> {
  groups: Group[];
  /** The tool that was last under the pointer or the focus. */
  pointed: Tool | undefined;
}

export function Treemap({ groups, measure, pointed, onPoint, onZoom }: TreemapProps): ReactNode {
  const history = useHistory();
  const uses = useMemo(() => history && usesOf(history), [history]);
  const frame = useRef<HTMLFieldSetElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const height = heightFor(groups);
  const plots = useMemo(() => (width > 0 ? plotsOf(groups, width, height) : []), [groups, width, height]);
  const drawn = useMemo(() => plots.flatMap(({ tiles }) => tiles.flatMap(({ tool }) => tool ?? [])), [plots]);
  const folded = isFolded(groups);
  const current = pointed && drawn.includes(pointed) ? pointed : drawn[0];

  return (
    <fieldset
      ref={frame}
      className="treemap"
      style={{ height }}
      aria-label="Tools by size"
      onKeyDown={stepThroughTiles}
    >
      {plots.map((plot) => (
        <ServerPlot
          key={JSON.stringify(plot.server)}
          {...{ plot, measure, uses, onPoint, onZoom }}
          current={current?.server === plot.server ? current.id : undefined}
          alone={groups.length === 1}
          folded={folded}
        />
      ))}
    </fieldset>
  );
}
