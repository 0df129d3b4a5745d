import { isReading, placeTool, type Row } from '../../../shared/base/rows.ts';
import { plural } from '../../../shared/inventory/format.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import { type Inventory, type Piece, type Tool, type ToolRef, toolId } from '../../../shared/inventory/inventory.ts';
import { type Counter, counterOf, describeCounter, type Vocabularies } from '../../base/counters/counter.ts';
import { knownModel } from '../../base/counters/models.ts';
import { hasQwen } from '../../base/counters/qwen.ts';
import { type Mask, maskOf, maskOfValues, secretsAmong } from '../../base/secrets.ts';
import type { PricedTool, Pricing, ServerEntry, Setup, Site } from '../../clients/kit/client.ts';
import { counts } from '../../clients/kit/config/scopes.ts';
import { isBefore } from '../../clients/kit/rules/names.ts';
import { type Front, frontOf, listingToPrice, splitFront } from '../../clients/kit/slim/pricing.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import { withLessons } from '../stores/learnt.ts';
import { withStandIns } from './committed-counts.ts';
import { damagedLists, newToolsOf } from './new-tools.ts';
import { updateBetween } from './server-updates.ts';
import { type ServerFacts, serverView } from './server-view.ts';
import type { Target } from './target.ts';

const LONGEST_SUMMARY = 300;

export interface Priced {
  inventory: Inventory;
  /** By tool id, with the texts that are too long to send along with every inventory. */
  details: ReadonlyMap<string, PricedTool>;
  listings: ReadonlyMap<string, Listing>;
  /** What the client is given, where the gateway stands in front of a server. */
  presented: ReadonlyMap<string, Listing>;
  /** For anything that comes from a config, or from a server that failed. */
  mask: Mask;
  /** For what a server lists, which would lose its meaning under a broader mask. */
  maskListed: Mask;
}

export interface Sources {
  target: Target;
  site: Site;
  setup: Setup;
  factsOf(entry: ServerEntry): ServerFacts;
  movedRows: Readonly<Record<string, Row>>;
}

function unlisted(tool: ToolRef): PricedTool {
  return { ...tool, description: '', placement: { hints: {} }, tokens: null, json: null, line: null };
}

function toolOf(priced: PricedTool, { setup, movedRows }: Sources, mask: Mask): Tool {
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
    // Last, since Node 20 takes many times as long for an object that starts with a spread and goes on.
    ...figures,
  };
}

function inTemplate(pricing: Pricing, { template }: Counter): Pricing {
  if (!template) return pricing;
  const tools = pricing.tools.map((tool) =>
    tool.json === null ? tool : { ...tool, tokens: template.count(tool.json) },
  );
  const always: Piece = {
    label: 'The chat template',
    server: null,
    tokens: template.fixed,
    when: { kind: 'all', of: [] },
  };
  return { ...pricing, tools, pieces: [...pricing.pieces, always] };
}

/** A snapshot's counts are already those of what the gateway presents. */
function frontsOf(
  { target, site, setup }: Sources,
  servers: { entry: ServerEntry; facts: ServerFacts }[],
): Map<string, Front> {
  return new Map(
    servers.flatMap(({ entry, facts: { listing, standIn } }) => {
      if (!entry.gateway || !listing || standIn) return [];
      const front = frontOf({ client: target.client, site, setup }, entry, listing);
      return front ? [[entry.name, front]] : [];
    }),
  );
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

export function buildInventory(sources: Sources, vocabularies: Vocabularies): Priced {
  const { target, setup } = sources;
  const named = target.model ?? setup.model.configured;
  const resolved = named === null ? null : setup.model.resolve(named);
  const model = resolved?.id ?? null;
  const known = knownModel(model);
  const window = target.window ?? resolved?.window ?? known?.window ?? null;
  const counterId =
    target.counter ??
    known?.counter ??
    (/qwen/i.test(model ?? '') && hasQwen(sources.site.environment.dataDir) ? 'qwen' : 'o200k');

  const servers = setup.servers.map((entry) => ({ entry, facts: sources.factsOf(entry) }));
  const listings = new Map(servers.flatMap(({ entry, facts }) => (facts.listing ? [[entry.name, facts.listing]] : [])));
  const skipped = new Map<string | null, string | undefined>(setup.servers.map((entry) => [entry.name, entry.skipped]));
  const loaded = [...listings].map(
    ([name, listing]) =>
      [name, skipped.get(name) ? { ...listing, instructions: null, capabilities: {} } : listing] as const,
  );
  const input = { listings: new Map(loaded), model, window, counter: counterOf(counterId, vocabularies) };
  const standIns = new Map(servers.flatMap(({ entry, facts }) => (facts.standIn ? [[entry.name, facts.standIn]] : [])));
  const release = { client: target.client.id, version: target.version, model };
  const fronts = frontsOf(sources, servers);
  const behindFronts = (listingOf: (listing: Listing, front: Front) => Listing): Map<string, Listing> =>
    new Map(
      loaded.map(([name, listing]) => {
        const front = fronts.get(name);
        return [name, front ? listingOf(listing, front) : listing];
      }),
    );
  const sent = setup.price({ ...input, listings: behindFronts(listingToPrice) });
  const priced = withLessons(sent, sources.site.environment.dataDir, release, input.counter);
  const { tools: given, measuredOn, ...pricing } = withStandIns(inTemplate(priced, input.counter), standIns);
  const split = [...fronts].map(([name, front]) =>
    splitFront(
      given.filter(({ server }) => server === name),
      front,
      input.counter,
    ),
  );
  const tools = [
    ...given.filter(({ server }) => server === null || !fronts.has(server)),
    ...split.flatMap((one) => one.tools),
  ];
  const wrappers = split.flatMap((one) => one.wrappers);
  const previous = new Map(
    servers.flatMap(({ entry, facts }) => (facts.previous ? [[entry.name, facts.previous]] : [])),
  );
  const earlier = previous.size > 0 ? setup.price({ ...input, listings: previous }).tools : [];
  // An update is the server's own doing, so it is told without the gateway.
  const later = previous.size > 0 && fronts.size > 0 ? setup.price(input).tools : tools;
  const byName = setup.servers
    .filter(({ name }) => !listings.has(name))
    .flatMap(({ name: server }) => setup.namedTools(server).map((name) => unlisted({ server, name })));
  const all = [...tools, ...byName].map((tool) => ({ ...tool, dropped: skipped.get(tool.server) ?? tool.dropped }));

  const secrets = setup.servers.flatMap(secretsIn);
  const [mask, maskListed] = [
    maskOf([...secrets, ...secretsAmong(sources.site.environment.variables)]),
    maskOfValues(secrets),
  ];
  const counter = describeCounter(counterId, model, known?.exact ?? false);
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
    project: target.project,
    model: {
      id: model,
      known: known !== undefined,
      window,
      choices: setup.model.choices,
      toolLimit: known?.toolLimit ?? null,
    },
    counter: { ...counter, basis: counter.basis + drift },
    mode: setup.mode,
    scopes: setup.scopes.filter(({ scope }) => counts(sources.site, scope)),
    loadingOptions: setup.loadingSettings.map(({ id, label, effect, server, enabled }) => ({
      id,
      label,
      effect,
      server,
      enabled,
    })),
    servers: servers.map(({ entry, facts }) => {
      const own = ({ server }: PricedTool): boolean => server === entry.name;
      const at = facts.previous?.measuredAt;
      return {
        ...serverView(entry, facts, mask),
        ...newToolsOf(sources, entry.name, tools.filter(own)),
        update:
          at === undefined || !facts.listing
            ? null
            : updateBetween(earlier.filter(own), later.filter(own), at, maskListed),
      };
    }),
    tools: all.map((tool) => toolOf(tool, sources, maskListed)),
    wrappers: wrappers.map(({ wraps, ...wrapper }) => ({
      ...toolOf(wrapper, sources, maskListed),
      wraps: wraps.map(toolId),
    })),
    problems: [
      ...setup.problems,
      ...damagedLists(sources),
      ...(pricing.problems ?? []),
      ...endlessProblems(sources, [...tools, ...wrappers]),
    ].map((problem) => ({
      ...problem,
      message: mask(problem.message),
    })),
  };
  const details = new Map([...all, ...wrappers].map((tool) => [toolId(tool), tool]));
  const presented = behindFronts((listing, { now }) => ({ ...listing, firstPage: undefined, tools: now.tools }));
  return { inventory, details, listings, presented, mask, maskListed };
}
