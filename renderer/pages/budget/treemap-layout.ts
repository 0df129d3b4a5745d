import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import type { Inventory, Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_KINDS, ITEM_LABELS, type Item } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { type ItemStanding, standingOf } from '../../../shared/totals/items.ts';
import type { RequestPart } from '../../../shared/totals/parts.ts';
import type { Share, ToolFigures, Weighing } from '../../../shared/totals/totals.ts';
import { wrapperShare } from '../../state/wrappers.ts';

export type Measure = keyof Share;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** With no tool or item it is text with no switch: a server's instructions, with `slim` its gateway's own tools, or the system prompt. */
interface Tile {
  tool: Tool | null;
  item?: Item;
  slim?: boolean;
  tokens: number;
}

/** A server's tools, or with `part` one kind of all else in the request. */
export interface Group {
  server: string | null;
  part?: Pick<RequestPart, 'kind' | 'title'>;
  items: Tile[];
}

export const keyOf = ({ server, part }: Omit<Group, 'items'>): string => part?.kind ?? JSON.stringify(server);
export const idOf = ({ tool, item }: Tile): string | undefined => (tool ?? item)?.id;

export interface Plot extends Omit<Group, 'items'> {
  box: Box;
  /** There is room for its name. */
  titled: boolean;
  /** What all its tools' names start with, which a tile has no room to repeat. */
  prefix: string;
  tiles: (Tile & { box: Box })[];
}

export const TITLE_HEIGHT = 22;
const GAP = 6;
/** Below this many square pixels a tile, wide gaps would take more room than the tiles. */
const CROWDED = 1500;

/** With more, a tile is too small to see or to hit. */
const MOST_TILES = 1000;

export const tileCount = (groups: Group[]): number => groups.reduce((sum, { items }) => sum + items.length, 0);

/** Whether to show servers in place of their tools. */
export const isFolded = (groups: Group[]): boolean => groups.length > 1 && tileCount(groups) > MOST_TILES;

/** What a tool adds, or would add if it were on. */
export function sizeOf(tool: Tool, { sent, unmet, form, tokens, upfront }: ToolFigures, measure: Measure): number {
  if (unmet || tool.dropped || tokens === null) return 0;
  if (measure === 'loaded') return tool.loader ? 0 : tokens;
  return (sent || form === 'whole' ? upfront : tool.deferred?.tokens) ?? 0;
}

export function groupsOf(inventory: Inventory, weighing: Weighing, measure: Measure): Group[] {
  return [null, ...inventory.servers.map(({ name }) => name)]
    .map((server) => {
      const tools = toolsOf(inventory, server);
      const items = tools.map((tool) => ({ tool, tokens: sizeOf(tool, weighing.figures(tool), measure) }));
      const inTools = items.reduce((sum, { tool, tokens }) => sum + (weighing.figures(tool).sent ? tokens : 0), 0);
      const wrappers = { tool: null, slim: true, tokens: wrapperShare(inventory, weighing, server)[measure] };
      const around = { tool: null, tokens: (weighing.shares.get(server)?.[measure] ?? 0) - inTools - wrappers.tokens };
      return { server, items: [...items, wrappers, around].filter(({ tokens }) => tokens > 0) };
    })
    .filter(({ items }) => items.length > 0);
}

/** What an item adds beside the tools, or would add if it were on. */
export const sizeOfItem = ({ enabled, tokens, upfront, inTool }: ItemStanding): number =>
  ((enabled ? upfront : tokens) ?? 0) - inTool;

/** The items by kind, and the system prompt. A bundle's tokens are in what it brings. */
export function groupsBesideTools(inventory: Inventory, weighing: Weighing): Group[] {
  const kinds = ITEM_KINDS.filter((kind) => !ITEM_LABELS[kind].isBundle).map(
    (kind): Group => ({
      server: null,
      part: { kind, title: ITEM_LABELS[kind].title },
      items: inventory.items
        .filter((item) => item.kind === kind)
        .map((item) => ({ tool: null, item, tokens: sizeOfItem(standingOf(inventory, weighing, item)) })),
    }),
  );
  const prompt: Group = {
    server: null,
    part: { kind: 'prompt', title: 'System prompt' },
    items: [{ tool: null, tokens: inventory.systemPrompt ?? 0 }],
  };
  return [...kinds, prompt]
    .map((group) => ({ ...group, items: group.items.filter(({ tokens }) => tokens > 0) }))
    .filter(({ items }) => items.length > 0);
}

/** Divides a box among things by their weight, heaviest first. `ratio` is the shape to aim for. */
function divide<Thing>(
  things: Thing[],
  weightOf: (thing: Thing) => number,
  box: Box,
  gap: number,
  ratio: number,
): [Thing, Box][] {
  type Node = { thing?: Thing; children?: Node[] };
  const root = hierarchy<Node>({ children: things.map((thing) => ({ thing })) })
    .sum(({ thing }) => (thing ? weightOf(thing) : 0))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  // Squares laid out in a narrowed box come out wide, which suits names.
  const layout = treemap<Node>()
    .tile(treemapSquarify.ratio(1))
    .size([(box.width + gap) / ratio, box.height + gap]);
  return (layout(root).children ?? []).flatMap(({ data: { thing }, x0, x1, y0, y1 }): [Thing, Box][] => {
    const [left, top] = [Math.round(x0 * ratio), Math.round(y0)];
    const [width, height] = [Math.round(x1 * ratio) - left - gap, Math.round(y1) - top - gap];
    const placed = {
      left: box.left + left,
      top: box.top + top,
      width: Math.max(1, width),
      height: Math.max(1, height),
    };
    return thing ? [[thing, placed]] : [];
  });
}

function sharedPrefix(items: Tile[]): string {
  const names = items.flatMap(({ tool }) => tool?.name ?? []);
  const prefix = /^[^_.-]+[_.-]/.exec(names[0] ?? '')?.[0] ?? '';
  return names.length > 3 && names.every((name) => name.startsWith(prefix) && name !== prefix) ? prefix : '';
}

export function plotsOf(groups: Group[], width: number, height: number): Plot[] {
  const weightOf = ({ items }: Group): number => items.reduce((sum, { tokens }) => sum + tokens, 0);
  return divide(groups, weightOf, { left: 0, top: 0, width, height }, GAP, 1.3).map(
    ([{ server, part, items }, box]) => {
      const titled = box.width >= 48 && box.height >= TITLE_HEIGHT + 12;
      const top = titled ? TITLE_HEIGHT : 0;
      const inner = { left: 0, top, width: box.width, height: box.height - top };
      const gap = (inner.width * inner.height) / items.length < CROWDED ? 1 : 2;
      const tiles = divide(items, ({ tokens }) => tokens, inner, gap, 1.8).map(([item, place]) => ({
        ...item,
        box: place,
      }));
      return { server, part, box, titled, prefix: sharedPrefix(items), tiles };
    },
  );
}
