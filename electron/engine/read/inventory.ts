import { isReading, placeTool, type Row } from '../../../shared/base/rows.ts';
import { plural } from '../../../shared/inventory/format.ts';
import {
  type Inventory,
  type Problem,
  type Server,
  type Tool,
  type ToolRef,
  toolId,
} from '../../../shared/inventory/inventory.ts';
import { itemId } from '../../../shared/inventory/items.ts';
import { counterOf, describeCounter, type Vocabularies } from '../../base/counters/counter.ts';
import { knownModel } from '../../base/counters/models.ts';
import { hasQwen } from '../../base/counters/qwen.ts';
import { type Mask, maskOf, maskOfValues, secretsAmong } from '../../base/secrets.ts';
import type { PricedTool, Pricing, ServerEntry } from '../../clients/kit/client.ts';
import { counts } from '../../clients/kit/config/scopes.ts';
import { guardStateOf } from '../../clients/kit/guard-place.ts';
import { isBefore } from '../../clients/kit/rules/names.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { Reading } from './engine.ts';
import { type PricedItems, priceItems } from './items.ts';
import { damagedLists, newToolsOf } from './new-tools.ts';
import { unknownVersion } from './notices.ts';
import { type Basis, byServer, type KnownServer, knownServer, ofServer, priceRequest } from './priced-request.ts';
import { withSnapshots } from './seen-items.ts';
import { updateBetween } from './server-updates.ts';
import { type ServerFacts, serverView } from './server-view.ts';
import type { Target } from './target.ts';

const LONGEST_SUMMARY = 300;

export interface Priced {
  inventory: Inventory;
  /** By tool id, with the texts that are too long to send along with every inventory. */
  details: ReadonlyMap<string, PricedTool>;
  /** The same for items. */
  declared: PricedItems['declared'];
  listings: ReadonlyMap<string, Listing>;
  /** What the client is given, where the gateway stands in front of a server. */
  presented: ReadonlyMap<string, Listing>;
  circumstances: Pricing['circumstances'];
  /** What the client sizes its lists by. The inventory has the part of it that a conversation may fill. */
  wholeWindow: number | null;
  /** For anything that comes from a config, or from a server that failed. */
  mask: Mask;
  /** For what a server lists, which would lose its meaning under a broader mask. */
  maskListed: Mask;
}

export interface Sources extends Reading {
  factsOf(entry: ServerEntry): ServerFacts;
  movedRows: Readonly<Record<string, Row>>;
}

function unlisted(tool: ToolRef): PricedTool {
  return { ...tool, description: '', placement: { hints: {} }, tokens: null, json: null, line: null };
}

function toolOf(priced: PricedTool, { setup, movedRows }: Sources, mask: Mask, whileOff?: number): Tool {
  const { description, placement, wireName, json: _json, line: _line, endless: _endless, ...figures } = priced;
  const id = toolId(priced);
  const { offBy, autonomy, byHints, refusedBy } = setup.verdict(priced);
  const placed = 'row' in placement ? { ...placement, guessed: false } : placeTool(priced.name, placement.hints);
  const moved = movedRows[id];
  // A rule against a tool that the client sends regardless does not turn it off.
  const off = priced.fixed ? null : offBy;
  return {
    id,
    wireName: wireName ?? setup.wireName(priced),
    ruleName: setup.ruleName(priced),
    summary: mask(description.trim().split('\n', 1)[0] ?? '').slice(0, LONGEST_SUMMARY),
    row: moved ?? placed.row,
    guessed: !moved && placed.guessed,
    moved: moved !== undefined,
    reading: isReading(moved ?? placed.row, moved || 'row' in placement ? {} : placement.hints),
    enabled: off === null,
    offBy: off,
    autonomy: byHints && 'hints' in placement ? byHints(placement.hints) : autonomy,
    refusedBy,
    whileOff,
    // Last, since Node 20 takes many times as long for an object that starts with a spread and goes on.
    ...figures,
  };
}

/** A tool that is off costs nothing, whatever its schema. */
function endlessProblems({ setup, target }: Sources, tools: PricedTool[]): Problem[] {
  const unknown = tools.filter((tool) => tool.endless && !tool.dropped && !tool.inside && !setup.verdict(tool).offBy);
  return setup.servers.flatMap(({ name, starts, source }): Problem[] => {
    const [first, ...others] = unknown.filter(({ server }) => server === name);
    if (!starts || !first) return [];
    const which = `"${first.name}"${others.length > 0 ? ` and ${plural(others.length, 'other tool')}` : ''}`;
    const message = `${name} cannot be priced in full. ${titleOf(target)} spells a schema's references out, and for ${which} that grows past what Tare follows, so the client may stall too. Switch ${others.length > 0 ? 'them' : 'it'} off, or tell the server's author.`;
    return [{ kind: 'broken', file: source.file, message }];
  });
}

function titleOf({ client, version }: Target): string {
  const line = client.versions.findLast((known) => !isBefore(version, known.version.split('.')[0] ?? ''));
  return (line ?? client.versions[0]).title;
}

/** What was chosen, else what the config says, else what Tare knows of the model. */
function modelOf({ target, site, setup }: Sources): Pick<Inventory, 'model' | 'counter'> & { whole: number | null } {
  const named = target.model ?? setup.model.configured;
  const resolved = named === null ? null : setup.model.resolve(named);
  const id = resolved?.id ?? null;
  const known = knownModel(id);
  const window = target.window ?? resolved?.usable ?? resolved?.window ?? known?.window ?? null;
  const counter =
    target.counter ??
    known?.counter ??
    (/qwen/i.test(id ?? '') && hasQwen(site.environment.dataDir) ? 'qwen' : 'o200k');
  return {
    model: {
      id,
      known: known !== undefined,
      window,
      choices: setup.model.choices,
      toolLimit: known?.toolLimit ?? null,
      price: known?.price ?? null,
    },
    // A team's file names the usable part too, and it stands for the same whole there.
    whole: window === resolved?.usable ? resolved.window : window,
    counter: describeCounter(counter, id, known?.exact ?? false),
  };
}

/** With the tools that only rules name, for the servers that were never listed. */
function everyTool({ setup }: Sources, servers: KnownServer[], priced: PricedTool[]): PricedTool[] {
  const named = servers
    .filter(({ loaded }) => !loaded)
    .flatMap(({ entry: { name: server } }) => setup.namedTools(server).map((name) => unlisted({ server, name })));
  const skipped: Map<string | null, string> = byServer(servers, ({ entry }) => entry.skipped);
  return [...priced, ...named].map((tool) =>
    skipped.has(tool.server) ? { ...tool, dropped: skipped.get(tool.server) } : tool,
  );
}

/** An update is the server's own doing, so it is told without the gateway. */
function updatesOf(
  { setup }: Sources,
  servers: KnownServer[],
  basis: Basis,
  tools: PricedTool[],
  mask: Mask,
): Map<string, NonNullable<Server['update']>> {
  if (!servers.some(({ facts }) => facts.previous)) return new Map();
  const pricedFrom = (pick: (server: KnownServer) => Listing | undefined): PricedTool[] =>
    setup.price({ ...basis, listings: byServer(servers, pick) }).tools;
  const earlier = pricedFrom(({ facts }) => facts.previous);
  const later = servers.some(({ front }) => front) ? pricedFrom(({ loaded }) => loaded) : tools;
  return byServer(servers, ({ entry: { name }, facts: { previous, listing } }) => {
    if (!previous || !listing) return undefined;
    return updateBetween(ofServer(earlier, name), ofServer(later, name), previous.measuredAt, mask) ?? undefined;
  });
}

const presentedBy = ({ loaded, front }: KnownServer): Listing | undefined =>
  loaded && front ? { ...loaded, firstPage: undefined, beforeEmptyCursor: undefined, tools: front.now.tools } : loaded;

export function buildInventory(sources: Sources, vocabularies: Vocabularies): Priced {
  const { target, site, setup } = sources;
  const secrets = setup.servers.flatMap(secretsIn);
  const mask = maskOf([...secrets, ...secretsAmong(site.environment.variables)]);
  const maskListed = maskOfValues(secrets);

  const { model, counter, whole } = modelOf(sources);
  const basis = { model: model.id, window: whole, counter: counterOf(counter.id, vocabularies, model.id) };
  const servers = setup.servers.map((entry) => knownServer(sources, entry, sources.factsOf(entry)));
  const { tools, wrappers, measuredOn, circumstances, denyList, ...pricing } = priceRequest(sources, servers, basis);
  const updates = updatesOf(sources, servers, basis, tools, maskListed);
  const all = everyTool(sources, servers, tools);
  const listed = denyList?.(all);
  const { items, itemNotes, declared, frames, problems: ofItems } = priceItems(setup, basis, maskListed);
  const problems = [
    ...setup.problems,
    ...unknownVersion(target),
    ...damagedLists(sources),
    ...(pricing.problems ?? []),
    ...ofItems,
    ...endlessProblems(sources, [...tools, ...wrappers]),
  ];

  const drift = measuredOn === target.version ? '' : ` Built-ins were measured on ${measuredOn}, and may differ.`;
  const inventory: Inventory = {
    ...pricing,
    client: {
      id: target.client.id,
      title: titleOf(target),
      version: target.version,
      versionFrom: target.versionFrom,
      unmeasured: isBefore(measuredOn, target.version),
    },
    items: withSnapshots({ items, declared }, counter.id, sources.seen),
    itemNotes,
    systemPrompt: pricing.systemPrompt === null ? null : pricing.systemPrompt + frames,
    project: target.project,
    session: target.session,
    model,
    counter: { ...counter, basis: counter.basis + drift },
    mode: setup.mode,
    autonomyChoices: setup.autonomyElsewhere ? [] : (setup.autonomyChoices ?? ['runs', 'asks']),
    scopes: setup.scopes.filter(({ scope }) => counts(site, scope)),
    loadingOptions: setup.loadingSettings.map(({ id, label, effect, server, enabled }) => ({
      id,
      label,
      effect,
      server,
      enabled,
    })),
    guard: setup.guard && counts(site, 'user') ? guardStateOf(site, setup.guard) : undefined,
    servers: servers.map(({ entry, facts }) => ({
      ...serverView(entry, facts, mask),
      ...newToolsOf(sources, entry.name, ofServer(tools, entry.name)),
      isEditable: setup.entries.placeOf(entry.name) !== undefined,
      update: updates.get(entry.name) ?? null,
      parent: entry.plugin && itemId({ kind: 'plugin', name: entry.plugin }),
    })),
    denyList: listed && { lines: listed.lines, heading: listed.heading, always: listed.always },
    tools: all.map((tool) => toolOf(tool, sources, maskListed, listed?.whileOff(tool))),
    wrappers: wrappers.map(({ wraps, ...wrapper }) => ({
      ...toolOf(wrapper, sources, maskListed),
      wraps: wraps.map(toolId),
    })),
    problems: problems.map((problem) => ({ ...problem, message: mask(problem.message) })),
  };
  return {
    inventory,
    details: new Map([...all, ...wrappers].map((tool) => [toolId(tool), tool])),
    declared,
    listings: byServer(servers, ({ facts }) => facts.listing),
    presented: byServer(servers, presentedBy),
    circumstances,
    wholeWindow: whole,
    mask,
    maskListed,
  };
}
