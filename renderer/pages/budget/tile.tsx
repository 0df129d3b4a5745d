import { type MouseEvent, memo, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { formatShort, formatTokens, plainLine, plural } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { serverTitle } from '../../common/server-status.tsx';
import { useShortPath } from '../../common/short-paths.ts';
import { formatFigure } from '../../parts/figures.ts';
import { useInventory, useToolState } from '../../state/drafted-context.tsx';
import { isLocked, undrafted } from '../../state/drafted-inventory.ts';
import { hasSwitch, switchItems, useItemState } from '../../state/item-state.ts';
import { switchTools } from '../../state/store.ts';
import {
  type Box,
  type Group,
  idOf,
  keyOf,
  type Measure,
  type Plot,
  sizeOf,
  sizeOfItem,
  TITLE_HEIGHT,
} from './treemap-layout.ts';

const LETTER_WIDTH = 6.2;
/** With no figure under it, a name cut shorter than this is only clutter. */
const LEAST_LETTERS = 9;

export const titleOf = ({ server, part }: Omit<Group, 'items'>): string => part?.title ?? serverTitle(server);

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

const TEXTS = {
  around: ['instructions', 'Instructions and headings'],
  slim: ['Slim', "Slim's own tools"],
  prompt: ['prompt', "The client's own words"],
} as const;

interface TextTileProps {
  box: Box;
  tokens: number;
  sent: boolean;
  text: keyof typeof TEXTS;
}

export function TextTile({ box, tokens, sent, text }: TextTileProps): ReactNode {
  const [name, subject] = TEXTS[text];
  const title = `${subject}, ${formatTokens(tokens)}. They have no switch of their own.`;
  return (
    <div className="tile tile-text" style={box} data-on={sent} title={title}>
      <TileText box={box} name={name} detail={`~${formatShort(tokens)}`} />
    </div>
  );
}

interface ServerTileProps {
  plot: Plot;
  sent: boolean;
  onZoom(key: string): void;
}

export function ServerTile({ plot, sent, onZoom }: ServerTileProps): ReactNode {
  const { part, box, titled, tiles } = plot;
  const top = titled ? TITLE_HEIGHT : 0;
  const place = { left: 0, top, width: box.width, height: box.height - top };
  const count = plural(tiles.filter(idOf).length, part ? 'item' : 'tool');
  const label = `Show the ${count} of ${titleOf(plot)}`;
  const zoom = ({ currentTarget: { parentElement } }: MouseEvent<HTMLElement>): void => {
    flushSync(() => onZoom(keyOf(plot)));
    parentElement?.querySelector<HTMLElement>('button.tile')?.focus();
  };
  return (
    <button type="button" className="tile" style={place} title={label} aria-label={label} data-on={sent} onClick={zoom}>
      <TileText box={place} name={count} detail="" />
    </button>
  );
}

interface TileProps {
  box: Box;
  /** The one tile that Tab stops at. */
  current: boolean;
  onPoint(id: string): void;
}

interface SwitchTileProps extends TileProps {
  id: string;
  label: string;
  name: string;
  detail: string;
  on: boolean;
  locked: boolean;
  pending: boolean;
  onSwitch(): void;
}

function SwitchTile(props: SwitchTileProps): ReactNode {
  const { id, box, current, label, name, detail, on, locked, pending, onPoint, onSwitch } = props;
  return (
    <button
      type="button"
      role="switch"
      className="tile"
      style={box}
      tabIndex={current ? 0 : -1}
      aria-label={label}
      aria-checked={on}
      aria-disabled={locked}
      data-on={on}
      data-pending={pending}
      onClick={() => locked || onSwitch()}
      onFocus={() => onPoint(id)}
      onPointerEnter={() => onPoint(id)}
    >
      <TileText box={box} name={name} detail={detail} />
    </button>
  );
}

export const ItemTile = memo(function ItemTile({ item, ...tile }: TileProps & { item: Item }): ReactNode {
  const state = useItemState(item);
  const [name, tokens] = [useShortPath()(item.name), sizeOfItem(state)];
  return (
    <SwitchTile
      {...tile}
      id={item.id}
      label={`${name} (${ITEM_LABELS[item.kind].noun}), ${formatTokens(tokens)}`}
      name={name}
      detail={[formatFigure(tokens), state.enabled ? state.reduced : 'off'].filter(Boolean).join(' · ')}
      on={state.enabled}
      locked={!hasSwitch(item, state)}
      pending={state.pending}
      onSwitch={() => switchItems([item], !state.enabled)}
    />
  );
});

interface ToolTileProps extends TileProps {
  tool: Tool;
  prefix: string;
  measure: Measure;
  /** Null where there is no history. */
  calls: number | null;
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
    <SwitchTile
      {...{ box, current, on, locked, pending, onPoint }}
      id={tool.id}
      label={`${name} (${serverTitle(tool.server)}), ${formatTokens(tokens)}${use ? `, ${use}` : ''}`}
      name={plainLine(tool.name.slice(prefix.length))}
      detail={[`~${formatShort(tokens)}`, on ? box.width >= 128 && use : 'off'].filter(Boolean).join(' · ')}
      onSwitch={() => switchTools([tool], () => !on)}
    />
  );
});
