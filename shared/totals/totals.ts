import { type Facts, holds } from '../inventory/conditions.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { wrappersOn } from '../inventory/wrappers.ts';
import { fillCatalog } from './catalog.ts';
import { denyListTokens } from './deny-list.ts';
import { type ItemSwitches, type ItemWeighing, weighItems } from './items.ts';
import { type Listed, NAMES } from './listed.ts';
import { conditionalTools, plainSums, type Sums, type SumsByServer, summedWith } from './sums.ts';

/** Tools by id, and servers by name, whose switches are on. */
export interface Selection {
  tools: ReadonlySet<string>;
  servers: ReadonlySet<string>;
  /** By default, the items are as the files have them. */
  items?: ItemSwitches;
}

/** All that weighing asks of a selection, so that one switch can be tried without copying it. */
type Switches = Omit<Selection, 'tools'> & { tools: Pick<Selection['tools'], 'has'> };

export interface Totals {
  /** All that is sent before the first word: the tools up front, the items and the system prompt. */
  request: number;
  upfront: number;
  loaded: number;
  /** A request with the servers, less one without. */
  mcpUpfront: number;
  mcpLoaded: number;
  /** Servers that are on and have no figures. They are in no total. */
  unknown: number;
  /** The same of items, which only `request` would count. */
  unknownItems: number;
}

export interface Share {
  upfront: number;
  loaded: number;
}

/** A tool that is not sent keeps its figures: they are what it would add. */
export interface ToolFigures {
  sent: boolean;
  /** The client's own condition for sending it (`Tool.needs`) is not met. */
  unmet: boolean;
  /** What stands for it in every request. */
  form: 'whole' | 'line' | 'nothing';
  tokens: number | null;
  upfront: number | null;
}

export interface Weighing {
  totals: Totals;
  items: ItemWeighing;
  /** Whether any tool that is on is sent as less than its definition. */
  defers: boolean;
  /** By server. The client's own share is under null. They add up to the totals. */
  shares: ReadonlyMap<string | null, Share>;
  /** What the rules themselves add, where the client lists them. It is in the client's own share. */
  denyList: number;
  /** The tools that have a line, where a catalog has no room for all. */
  winners: Listed['winners'];
  /** The tools that the model has to look up, and what finding them all would add. */
  findable: { tools: number; tokens: number };
  figures(tool: Tool): ToolFigures;
}

interface Request {
  facts: Facts;
  /** The tools that are sent. */
  sums: SumsByServer;
  isSent(tool: Tool): boolean;
  tokensOf(tool: Tool): number | null;
}

const totalOf = (sums: SumsByServer, field: keyof Omit<Sums, 'entries'>): number =>
  [...sums.values()].reduce((total, own) => total + own[field], 0);

function requestOf(inventory: Inventory, { tools, servers }: Switches, allPlain: SumsByServer): Request {
  const isStarted = (server: string | null): boolean => server === null || servers.has(server);
  const wrappers = wrappersOn(inventory, tools);
  const isWrapper = (tool: Tool): boolean => tool.wraps !== undefined && inventory.wrappers?.includes(tool) === true;
  const isOn = (tool: Tool): boolean =>
    (isWrapper(tool) ? wrappers.includes(tool) : tools.has(tool.id)) && !tool.dropped && isStarted(tool.server);
  const plain = new Map([...allPlain].filter(([server, sums]) => sums.tools > 0 && isStarted(server)));
  const others = [...conditionalTools(inventory), ...wrappers].filter(isOn);

  const facts: Facts = {
    toolsOn: { has: (id: string): boolean => tools.has(id) || wrappers.some((wrapper) => wrapper.id === id) },
    serversStarted: servers,
    serversWithToolsOn: new Set([...plain.keys(), ...others.map((tool) => tool.server)]),
    anyDeferrable: false,
    deferrableBulk: 0,
    deferring: false,
  };
  const met = (tool: Tool): boolean => !tool.needs || holds(tool.needs.when, facts);
  // No deferrable tool's condition speaks of deferring, so the facts settle in this order.
  const deferrable = others.filter((tool) => tool.deferred && met(tool));
  facts.anyDeferrable = totalOf(plain, 'deferrable') + deferrable.length > 0;
  facts.deferrableBulk = deferrable.reduce((sum, tool) => sum + (tool.deferred?.bulk ?? 0), totalOf(plain, 'bulk'));
  facts.deferring = inventory.defersWhile !== null && holds(inventory.defersWhile, facts);

  const tokensOf = ({ variants, tokens }: Tool): number | null =>
    variants?.find((variant) => holds(variant.when, facts))?.tokens ?? tokens;
  const sums = summedWith(plain, others.filter(met), () => 1, tokensOf);
  return { facts, sums, tokensOf, isSent: (tool: Tool): boolean => isOn(tool) && met(tool) };
}

function listedIn(inventory: Inventory, { facts, sums, isSent }: Request): Listed {
  if (!facts.deferring || !inventory.catalog) return NAMES;
  const counts = new Map<string, number>();
  for (const { entries } of sums.values())
    for (const [namespace, count] of entries) counts.set(namespace, (counts.get(namespace) ?? 0) + count);
  return fillCatalog(inventory, inventory.catalog, counts, isSent);
}

function sharesOf(
  { pieces }: Inventory,
  { facts, sums, tokensOf }: Request,
  listed: Listed,
  denyList: number,
): Weighing['shares'] {
  const shares = new Map<string | null, Share>();
  const charge = (server: string | null, upfront: number, loaded: number): void => {
    const share = shares.get(server) ?? { upfront: 0, loaded: 0 };
    share.upfront += upfront;
    share.loaded += loaded;
    shares.set(server, share);
  };
  for (const [server, { priced, whole, loaded, deferrableWhole, lines }] of sums) {
    const upfront = facts.deferring ? whole - deferrableWhole + (listed.winners ? 0 : lines) : whole;
    if (priced > 0) charge(server, upfront, loaded);
  }
  for (const tool of listed.winners ?? [])
    if (tokensOf(tool) !== null) charge(tool.server, tool.deferred?.tokens ?? 0, 0);
  for (const heading of listed.headings) charge(heading.server, heading.tokens, 0);
  if (denyList > 0) charge(null, denyList, denyList);
  const allLoaded: Facts = { ...facts, deferring: false };
  for (const { server, tokens, when } of pieces) {
    const upfront = holds(when, facts) ? tokens : 0;
    const loaded = holds(when, allLoaded) ? tokens : 0;
    if (upfront + loaded > 0) charge(server, upfront, loaded);
  }
  return shares;
}

function weighRequest(
  inventory: Inventory,
  selection: Switches,
  plain: SumsByServer,
): Omit<Weighing, 'totals' | 'items'> & Share {
  const request = requestOf(inventory, selection, plain);
  const { facts, sums, isSent, tokensOf } = request;
  const listed = listedIn(inventory, request);
  const denyList = denyListTokens(inventory, selection.tools, plain);
  const shares = sharesOf(inventory, request, listed, denyList);

  const figures = (tool: Tool): ToolFigures => {
    const sent = isSent(tool);
    const unmet = tool.needs ? !holds(tool.needs.when, facts) : false;
    const tokens = tokensOf(tool);
    if (tool.dropped) return { sent, unmet, tokens, form: 'nothing', upfront: 0 };
    if (!facts.deferring || !tool.deferred) return { sent, unmet, tokens, form: 'whole', upfront: tokens };
    if (!listed.shows(tool)) return { sent, unmet, tokens, form: 'nothing', upfront: 0 };
    return { sent, unmet, tokens, form: 'line', upfront: tool.deferred.tokens };
  };
  const total = (measure: keyof Share): number => [...shares.values()].reduce((sum, share) => sum + share[measure], 0);
  const defers = facts.deferring && facts.anyDeferrable;
  const findable = { tools: facts.deferring ? totalOf(sums, 'findable') : 0, tokens: totalOf(sums, 'lookups') };
  return {
    upfront: total('upfront'),
    loaded: total('loaded'),
    defers,
    shares,
    denyList,
    winners: listed.winners,
    findable,
    figures,
  };
}

/**
 * Weighs the request that the client would send with this selection. It is not a plain sum: a
 * catalog refills, and instructions leave with a server's last tool.
 * Given `moved`, all the tools whose switch differs from the files, it does not go through the others again.
 */
export function weigh(inventory: Inventory, selection: Switches, moved?: readonly Tool[]): Weighing {
  return weighSummed(inventory, selection, plainSums(inventory, selection.tools, moved));
}

/** For a caller that keeps the selection's `plain` sums up to date itself. */
export function weighSummed(inventory: Inventory, selection: Switches, plain: SumsByServer): Weighing {
  const { upfront, loaded, ...detail } = weighRequest(inventory, selection, plain);
  const bare = weighRequest(inventory, { tools: selection.tools, servers: new Set() }, plain);
  const unknown = inventory.servers.filter(
    (server) => selection.servers.has(server.name) && server.measuredAt === null,
  ).length;
  const items = weighItems(inventory, selection.items);
  const request = upfront + items.total + (inventory.systemPrompt ?? 0);
  const [mcpUpfront, mcpLoaded] = [upfront - bare.upfront, loaded - bare.loaded];
  const totals = { request, upfront, loaded, mcpUpfront, mcpLoaded, unknown, unknownItems: items.unknown };
  return { ...detail, items, totals };
}

/** What one look-up adds to the history, where the model has to search for tools: so many hits of the average size. */
export function lookupCost({ lookup }: Inventory, { findable: { tools, tokens } }: Weighing): number | null {
  return lookup && tools > 0 ? Math.round((tokens / tools) * Math.min(lookup.hits, tools)) : null;
}
