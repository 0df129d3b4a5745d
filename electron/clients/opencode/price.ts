import type { Catalog, CatalogNamespace, Condition, Piece } from '../../../shared/inventory/inventory.ts';
import { catalogCost, catalogHeading } from '../../../shared/totals/catalog.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { PricedTool, Pricing, PricingInput } from '../kit/client.ts';
import { tokensIn } from '../kit/item-source.ts';
import type { Measured } from '../kit/measured.ts';
import { Allowance } from '../kit/pricing/allowance.ts';
import { builtinOn, measuredText, pickMeasured } from '../kit/pricing/builtins.ts';
import { withEffects } from '../kit/pricing/effects.ts';
import { headingOver, pricedTool } from '../kit/pricing/servers.ts';
import { speltOnce } from '../kit/pricing/spelt-once.ts';
import { sanitise } from '../kit/rules/names.ts';
import { builtinsOf, OWN_NAMESPACE } from './builtins.ts';
import type { Config } from './config.ts';
import { launcherOf, type Subagents } from './items/subagents.ts';
import MEASURED from './measured.json' with { type: 'json' };
import { splitModel, wireFormatOf } from './models.ts';
import { BROWSER_NAMESPACE, BROWSER_SUFFIX, browserTools, hasOwnBrowser } from './own-browser.ts';
import { pluginOfTool, removalOf } from './own-plugins.ts';
import { type Rules, wireName } from './rules.ts';
import type { OpenCodeServer } from './servers.ts';
import { effectsIn } from './settings.ts';
import { catalogLine } from './signature.ts';
import { systemPrompt } from './system-prompt.ts';
import { dropReasons, type Target, wireOf } from './wire.ts';

const CATALOG_BUDGET = 2000;

function toolsOf(server: OpenCodeServer, listing: Listing, target: Target, counter: Counter): PricedTool[] {
  const dropped = dropReasons(listing.tools, target.major);
  const allowance = new Allowance();
  return listing.tools.map((tool, index): PricedTool => {
    const json = wireOf(tool, wireName({ server: server.name, name: tool.name }), target);
    const priced = pricedTool(server.name, tool, {
      tokens: counter.count(json),
      dropped: dropped[index],
      json,
      line: null,
    });
    if (!server.codemode) return priced;
    const path = [sanitise(server.name), sanitise(tool.name)] as const;
    const line = catalogLine(tool, path, allowance);
    const cost = line === undefined ? CATALOG_BUDGET + 1 : catalogCost(line.length);
    const catalog = { namespace: path[0], path: path.join('.'), cost, pinned: false };
    if (line === undefined) return { ...priced, endless: true, deferred: { tokens: cost, catalog } };
    return { ...priced, line, deferred: { tokens: counter.count(`${line}\n`), catalog } };
  });
}

/** In OpenCode 2 a server's tool gives way to one of its own, even to one that is denied. */
function withoutTakenNames(tools: PricedTool[], taken: ReadonlySet<string>): PricedTool[] {
  return tools.map((tool) =>
    tool.server !== null && !tool.dropped && taken.has(wireName(tool))
      ? { ...tool, dropped: `OpenCode has a tool of its own named ${wireName(tool)}. Give the server another name` }
      : tool,
  );
}

/** Of tools that come out under one name, the last is the one that is sent. */
function withoutCollisions(tools: PricedTool[], started: ReadonlySet<string | null>): PricedTool[] {
  const competing = tools.filter((tool) => !tool.dropped && started.has(tool.server));
  const winners = new Map(competing.map((tool) => [wireName(tool), tool]));
  return tools.map((tool) => {
    const winner = winners.get(wireName(tool)) ?? tool;
    return winner === tool || tool.dropped
      ? tool
      : { ...tool, dropped: `another tool is also sent as ${wireName(tool)}` };
  });
}

function instructionsOf(server: OpenCodeServer, listing: Listing, target: Target, counter: Counter): Piece[] {
  const text = listing.instructions?.trim();
  if (!text) return [];
  const { name } = server;
  const body = text.replace(/^/gm, '    ');
  // OpenCode 1 keeps the instructions of a server that never had a tool.
  const always = target.major === 1 && listing.tools.length === 0;
  const when: Condition = { kind: always ? 'server-started' : 'any-tool-on', server: name };
  const block = `  <server name="${name}">\n${body}\n  </server>\n`;
  const pieces: Piece[] = [{ label: 'Instructions', server: name, tokens: counter.count(block), when }];
  if (!server.codemode) return pieces;
  const pointer = `    Use tools from this server through \`execute\` under \`tools["${sanitise(name)}"]\`.\n`;
  const whileListed: Condition = { kind: 'all', of: [when, { kind: 'deferring' }] };
  return [
    ...pieces,
    { label: 'Pointer to the catalog', server: name, tokens: counter.count(pointer), when: whileListed },
  ];
}

function catalogOf(config: Config, measured: Measured, servers: OpenCodeServer[], counter: Counter): Catalog {
  const namespace = (name: string, server: string | null, suffixLength = 0, suffixTokens = 0): CatalogNamespace => {
    // Any count below a thousand is one token, so a heading can be counted before its numbers are known.
    const heading = (shown: number): number => counter.count(`${catalogHeading(name, 10, shown)}\n`) + suffixTokens;
    return { name, server, suffixLength, heading: { all: heading(10), some: heading(5), none: heading(0) } };
  };
  const text = (name: string): number => measuredText(measured, name, counter);
  const ofServer = ({ name }: OpenCodeServer): CatalogNamespace =>
    sanitise(name) === BROWSER_NAMESPACE && hasOwnBrowser(config)
      ? namespace(BROWSER_NAMESPACE, name, BROWSER_SUFFIX.length, counter.count(BROWSER_SUFFIX))
      : namespace(sanitise(name), name);
  return {
    budget: CATALOG_BUDGET,
    namespaces: [
      ...servers.filter((server) => server.codemode).map(ofServer),
      namespace(OWN_NAMESPACE, null, measured.texts.namespaceSuffix?.chars, text('namespaceSuffix')),
    ],
    preamble: { complete: text('catalogComplete'), partial: text('catalogPartial'), empty: text('catalogEmpty') },
  };
}

function loadingOf(
  major: number,
  servers: OpenCodeServer[],
  executes: boolean,
): Pick<Pricing, 'loading' | 'loadingNote'> {
  const started = servers.filter((server) => server.starts);
  const eager = (who: string): Pick<Pricing, 'loading' | 'loadingNote'> => ({
    loading: 'eager',
    loadingNote: `${who} sends every definition every time, called or not.`,
  });
  if (major === 1) return eager('OpenCode 1');
  if (!executes) return eager('With execute off, OpenCode 2');
  if (started.length > 0 && !started.some((server) => server.codemode)) return eager('With codemode off, OpenCode 2');
  return {
    loading: 'catalog',
    loadingNote:
      'OpenCode 2 lists as many tools as fit a catalog of about 2,000 tokens, and lets the model search for the rest.',
  };
}

export function price(
  config: Config,
  rules: Rules,
  servers: OpenCodeServer[],
  subagents: Subagents,
  input: PricingInput,
): Pricing {
  const { listings, counter, model } = input;
  const { major } = config;
  const target: Target = { major, format: wireFormatOf(config, model), modelId: splitModel(model).id };
  const plain = pickMeasured(
    MEASURED,
    ({ version, variant }) => version.startsWith(`${major}.`) && variant === target.format,
  );
  const effects = effectsIn(config);
  const measured = withEffects(plain, effects);
  const listed = servers.flatMap((server) => {
    const listing = listings.get(server.name);
    return listing ? [{ server, listing }] : [];
  });
  const isRemoved = (name: string): boolean => removalOf(config, pluginOfTool(name)) !== null;
  const ofSubagents = tokensIn(subagents.listing(), counter);
  const builtins = builtinsOf(measured, target, config, input, isRemoved).map((tool) =>
    tool.name === launcherOf(config) ? { ...tool, tokens: (tool.tokens ?? 0) + ofSubagents } : tool,
  );
  const tools = [
    ...builtins,
    ...listed.flatMap(({ server, listing }) =>
      speltOnce(listing, counter, ['opencode', server.name, server.codemode, target], () =>
        toolsOf(server, listing, target, counter),
      ),
    ),
  ];
  const instructions = listed.flatMap(({ server, listing }) => instructionsOf(server, listing, target, counter));
  const isOn = (name: string): boolean => !rules.verdict({ server: null, name }).offBy;
  const wrapper = counter.count('<mcp_instructions>\n</mcp_instructions>\n');
  const started = new Set([null, ...servers.filter((server) => server.starts).map(({ name }) => name)]);
  const own = major === 2 ? builtins.filter(({ name }) => !isRemoved(name)).map(wireName) : [];
  return {
    tools: withoutCollisions(withoutTakenNames(tools, new Set([...own, ...browserTools(config)])), started),
    pieces: [headingOver(instructions, 'Heading of instructions', wrapper), ...instructions],
    defersWhile: major === 2 ? builtinOn('execute') : null,
    catalog: major === 2 ? catalogOf(config, measured, servers, counter) : null,
    ...loadingOf(major, servers, isOn('execute')),
    systemPrompt: systemPrompt(
      config,
      measured,
      input,
      (name) => isOn(name) && builtins.some((tool) => tool.name === name),
    ),
    circumstances: effects,
    measuredOn: measured.version,
  };
}
