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
import { Dot } from '../../common/server-status.tsx';
import { colourOf, colourOfPart } from '../../parts/colours.ts';
import { useInventory } from '../../state/drafted-context.tsx';
import { useFigure } from '../../state/figure.ts';
import { useHistory } from './preferences.ts';
import { ItemTile, ServerTile, TextTile, ToolTile, titleOf } from './tile.tsx';
import {
  type Group,
  idOf,
  isFolded,
  keyOf,
  type Measure,
  type Plot,
  plotsOf,
  TITLE_HEIGHT,
  tileCount,
} from './treemap-layout.ts';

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
  /** Its tokens, with the draft. */
  share: number;
  /** The id of the tile that Tab stops at, if it is in this plot. */
  current: string | undefined;
  alone: boolean;
  /** One tile stands for all its tools, and leads to them. */
  folded: boolean;
  uses: ReadonlyMap<string, ToolUse> | null;
  onPoint(id: string): void;
  onZoom(key: string): void;
}

const ServerPlot = memo(function ServerPlot({
  plot,
  measure,
  share,
  current,
  alone,
  folded,
  uses,
  onPoint,
  onZoom,
}: PlotProps): ReactNode {
  const { server, part, box, titled, prefix, tiles } = plot;
  const inventory = useInventory();
  const colour = part ? colourOfPart(part.kind) : colourOf(inventory, server);
  const isOneTile = folded && tiles.some(idOf);
  return (
    <div className="plot" style={{ ...box, '--colour': colour } as CSSProperties}>
      {titled && (
        <button
          type="button"
          className="plot-title row"
          style={{ height: TITLE_HEIGHT }}
          tabIndex={-1}
          title={`${titleOf(plot)}: ${alone ? 'back to all' : 'show it alone'}`}
          onClick={() => onZoom(keyOf(plot))}
        >
          <Dot colour={colour} />
          <b className="clip">{titleOf(plot)}</b>
          {box.width >= 110 && <span>{share > 0 ? `~${formatShort(share)}` : 'off'}</span>}
        </button>
      )}
      {isOneTile && <ServerTile plot={plot} sent={share > 0} onZoom={onZoom} />}
      {(isOneTile ? [] : tiles).map(({ tool, item, slim, tokens, box: place }) =>
        tool ? (
          <ToolTile
            key={tool.id}
            {...{ tool, prefix, measure, onPoint }}
            box={place}
            current={tool.id === current}
            calls={uses && (uses.get(tool.wireName)?.calls ?? 0)}
          />
        ) : item ? (
          <ItemTile key={item.id} item={item} box={place} current={item.id === current} onPoint={onPoint} />
        ) : (
          <TextTile
            key={slim ? 'slim' : 'text'}
            text={slim ? 'slim' : part ? 'prompt' : 'around'}
            box={place}
            tokens={part ? share : tokens}
            sent={share > 0}
          />
        ),
      )}
    </div>
  );
});

interface TreemapProps extends Pick<PlotProps, 'measure' | 'onPoint' | 'onZoom'> {
  groups: Group[];
  /** The id of the tile that was last under the pointer or the focus. */
  pointed: string | null;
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
  const owners = useMemo(
    () => new Map(plots.flatMap((plot) => plot.tiles.flatMap((tile) => idOf(tile) ?? []).map((id) => [id, plot]))),
    [plots],
  );
  const folded = isFolded(groups);
  const current = pointed !== null && owners.has(pointed) ? pointed : owners.keys().next().value;
  const { shares, parts } = useFigure();
  const shareOf = ({ server, part }: Plot): number =>
    (part ? parts.find(({ kind }) => kind === part.kind)?.tokens : shares.get(server)?.[measure]) ?? 0;

  return (
    <fieldset
      ref={frame}
      className="treemap"
      style={{ height }}
      aria-label="Parts by size"
      onKeyDown={stepThroughTiles}
    >
      {plots.map((plot) => (
        <ServerPlot
          key={keyOf(plot)}
          {...{ plot, measure, uses, onPoint, onZoom }}
          share={shareOf(plot)}
          current={owners.get(current ?? '') === plot ? current : undefined}
          alone={groups.length === 1}
          folded={folded}
        />
      ))}
    </fieldset>
  );
}
