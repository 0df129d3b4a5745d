// What one request carries that another does not: each server, tool and item that came, went or changed its cost.
import { weighSaved } from '../changes/selection.ts';
import type { Inventory, Server } from '../inventory/inventory.ts';
import type { ItemKind } from '../inventory/items.ts';
import { toolsOf } from '../inventory/tool-index.ts';
import { figuresOfItem } from '../totals/items.ts';
import type { Share, Weighing } from '../totals/totals.ts';

export interface Side {
  inventory: Inventory;
  /** Servers whose figures do not count, whatever the inventory has of them. */
  unmeasured: readonly Pick<Server, 'name'>[];
  /** Whether a file could not be read as this side has it, so that what it holds here is unknown. */
  isUnread?(file: string): boolean;
}

export interface Difference {
  kind: ItemKind | 'server' | 'tool';
  /** Of a tool. Null for a built-in, and for all else. */
  server: string | null;
  name: string;
  /** `on` and `off`: it is there on both sides, and is sent on one. */
  change: 'added' | 'removed' | 'changed' | 'on' | 'off';
  /** After, less before. Null where either is unknown. A server's includes its tools', and a plugin's what it brings. */
  by: Share | null;
}

interface Part extends Pick<Difference, 'kind' | 'server' | 'name'> {
  isSent: boolean;
  share: Share | null;
  /** Tells two apart where neither has a figure. */
  source?: string;
  file?: string;
}

const NOTHING: Share = { upfront: 0, loaded: 0 };

const flat = (tokens: number | null): Share | null => (tokens === null ? null : { upfront: tokens, loaded: tokens });

const idOf = ({ kind, server, name }: Part): string => JSON.stringify([kind, server, name]);

const isUnknown = ({ unmeasured }: Side, { name, starts, measuredAt }: Server): boolean =>
  starts && (measuredAt === null || unmeasured.some((server) => server.name === name));

function toolParts(inventory: Inventory, { figures }: Weighing, server: string | null): Part[] {
  return toolsOf(inventory, server).map((tool): Part => {
    const { sent, tokens, upfront } = figures(tool);
    // A subagent that stands in a built-in's definition is listed by itself.
    const hosted = server === null ? inventory.items.filter(({ inTool }) => inTool?.name === tool.name) : [];
    const ofItems = hosted.reduce((sum, { inTool }) => sum + (inTool?.tokens ?? 0), 0);
    const isKnown = tokens !== null && upfront !== null;
    const share = isKnown ? { upfront: upfront - ofItems, loaded: tool.loader ? 0 : tokens - ofItems } : null;
    return { kind: 'tool', server, name: tool.name, isSent: sent, share };
  });
}

/** The tools of a server in `unlisted` are left out, since the other side does not know them. */
function partsOf(side: Side, unlisted: ReadonlySet<string>): Map<string, Part> {
  const { inventory } = side;
  const weighing = weighSaved(inventory);
  const servers = inventory.servers.flatMap((server): Part[] => {
    const { name, starts, command, source } = server;
    const share = isUnknown(side, server) ? null : (weighing.shares.get(name) ?? NOTHING);
    return [
      { kind: 'server', server: null, name, isSent: starts, share, source: command, file: source.file },
      ...(unlisted.has(name) ? [] : toolParts(inventory, weighing, name)),
    ];
  });
  const items = inventory.items.map((item): Part => {
    const { kind, name, summary, source } = item;
    const { enabled, upfront } = figuresOfItem(inventory, weighing, item);
    return { kind, server: null, name, isSent: enabled, share: flat(upfront), source: summary, file: source?.file };
  });
  const ofClient = (name: string, tokens: number | null): Part => ({
    kind: 'other',
    server: null,
    name,
    isSent: true,
    share: flat(tokens),
  });
  const parts = [
    ...servers,
    ...toolParts(inventory, weighing, null),
    ...items,
    ofClient('system prompt', inventory.systemPrompt),
    ofClient('list of rules', weighing.denyList),
  ];
  return new Map(parts.map((part) => [idOf(part), part]));
}

function changeOf(before: Part | undefined, after: Part | undefined): Difference['change'] {
  if (before?.isSent && after?.isSent) return 'changed';
  if (after?.isSent) return before ? 'on' : 'added';
  return after ? 'off' : 'removed';
}

function differenceOf(part: Part, before: Part | undefined, after: Part | undefined): Difference[] {
  const [from, to] = [before?.isSent ? before.share : NOTHING, after?.isSent ? after.share : NOTHING];
  const by = from && to && { upfront: to.upfront - from.upfront, loaded: to.loaded - from.loaded };
  const change = changeOf(before, after);
  const isLevel = by ? by.upfront === 0 && by.loaded === 0 : from === to && before?.source === after?.source;
  if (!(before?.isSent || after?.isSent) || (change === 'changed' && isLevel)) return [];
  return [{ kind: part.kind, server: part.server, name: part.name, change, by }];
}

/** The unknown first, and then the largest. */
function bySize({ by: one }: Difference, { by: other }: Difference): number {
  if (!one || !other) return Number(!other) - Number(!one);
  return Math.abs(other.upfront) - Math.abs(one.upfront) || Math.abs(other.loaded) - Math.abs(one.loaded);
}

/** Each server is followed by its tools. */
export function differencesOf(base: Side, head: Side): Difference[] {
  const unknownIn = (side: Side): Server[] => side.inventory.servers.filter((server) => isUnknown(side, server));
  const unlisted = new Set([base, head].flatMap(unknownIn).map(({ name }) => name));
  const [before, after] = [partsOf(base, unlisted), partsOf(head, unlisted)];
  for (const [id, part] of after)
    if (part.isSent && part.file && base.isUnread?.(part.file)) before.set(id, { ...part, share: null });
  const found = [...new Map([...before, ...after])]
    .flatMap(([id, part]) => differenceOf(part, before.get(id), after.get(id)))
    .sort(bySize);
  const servers = found.filter(({ kind }) => kind === 'server').map(({ name }) => name);
  // Its tools may change and leave its sum as it was.
  const level = [...new Set(found.map(({ server }) => server))].flatMap((name): Difference[] =>
    name === null || servers.includes(name)
      ? []
      : [{ kind: 'server', server: null, name, change: 'changed', by: NOTHING }],
  );
  return [...found.filter(({ server }) => server === null), ...level].flatMap((own) => [
    own,
    ...found.filter(({ server }) => own.kind === 'server' && server === own.name),
  ]);
}
