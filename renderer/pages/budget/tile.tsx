import { type MouseEvent, memo, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { formatShort, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { serverTitle } from '../../common/server-status.tsx';
import { useInventory, useToolState } from '../../state/drafted-context.tsx';
import { isLocked, undrafted } from '../../state/drafted-inventory.ts';
import { switchTools } from '../../state/store.ts';
import { type Box, type Measure, type Plot, sizeOf, TITLE_HEIGHT } from './treemap-layout.ts';

const LETTER_WIDTH = 6.2;
/** With no figure under it, a name cut shorter than this is only clutter. */
const LEAST_LETTERS = 9;

function TileText({ box, name, detail }: { box: Box; name: string; detail: string }): ReactNode {
  const letters = (box.width - 9) / LETTER_WIDTH;
  const roomy = box.height >= 35 && letters >= 6;
  if (!roomy && (letters < Math.min(name.length, LEAST_LETTERS) || box.height < 20)) return null;
  return (
    <span className="tile-name clip" data-detail={roomy ? detail : undefined}>
      {name}
    </span>
  );
}

interface TextTileProps {
  box: Box;
  tokens: number;
  sent: boolean;
  slim?: boolean;
}

export function TextTile({ box, tokens, sent, slim }: TextTileProps): ReactNode {
  const subject = slim ? "Slim's own tools" : 'Instructions and headings';
  const title = `${subject}, ${formatTokens(tokens)}. They have no switch of their own.`;
  return (
    <div className="tile tile-text" style={box} data-on={sent} title={title}>
      <TileText box={box} name={slim ? 'Slim' : 'instructions'} detail={`~${formatShort(tokens)}`} />
    </div>
  );
}

interface ServerTileProps {
  plot: Plot;
  sent: boolean;
  onZoom(server: string | null): void;
}

export function ServerTile({ plot: { server, box, titled, tiles }, sent, onZoom }: ServerTileProps): ReactNode {
  const top = titled ? TITLE_HEIGHT : 0;
  const place = { left: 0, top, width: box.width, height: box.height - top };
  const count = plural(tiles.filter(({ tool }) => tool).length, 'tool');
  const label = `Show the ${count} of ${serverTitle(server)}`;
  const zoom = ({ currentTarget: { parentElement } }: MouseEvent<HTMLElement>): void => {
    flushSync(() => onZoom(server));
    parentElement?.querySelector<HTMLElement>('button.tile')?.focus();
  };
  return (
    <button type="button" className="tile" style={place} title={label} aria-label={label} data-on={sent} onClick={zoom}>
      <TileText box={place} name={count} detail="" />
    </button>
  );
}

interface ToolTileProps {
  tool: Tool;
  prefix: string;
  box: Box;
  measure: Measure;
  /** The one tile that Tab stops at. */
  current: boolean;
  /** Null where there is no history. */
  calls: number | null;
  onPoint(id: string): void;
}

export const ToolTile = memo(function ToolTile(props: ToolTileProps): ReactNode {
  const { tool, prefix, box, measure, current, calls, onPoint } = props;
  const state = useToolState(tool);
  const { on, serverOff } = state;
  const [tokens, locked] = [sizeOf(tool, state, measure), isLocked(tool, state)];
  const { saved } = undrafted(useInventory());
  // The draft moves it, or its server.
  const pending = state.pending || (serverOff && saved.figures(tool).sent);
  const name = plainLine(tool.name);
  const use = calls === null ? null : calls === 0 ? 'no calls' : `called ${formatShort(calls)}×`;
  return (
    <button
      type="button"
      role="switch"
      className="tile"
      style={box}
      tabIndex={current ? 0 : -1}
      aria-label={`${name} (${serverTitle(tool.server)}), ${formatTokens(tokens)}${use ? `, ${use}` : ''}`}
      aria-checked={on}
      aria-disabled={locked}
      data-on={on}
      data-pending={pending}
      onClick={() => locked || switchTools([tool], () => !on)}
      onFocus={() => onPoint(tool.id)}
      onPointerEnter={() => onPoint(tool.id)}
    >
      <TileText
        box={box}
        name={plainLine(tool.name.slice(prefix.length))}
        detail={[`~${formatShort(tokens)}`, on ? box.width >= 128 && use : 'off'].filter(Boolean).join(' · ')}
      />
    </button>
  );
});
