import type { Condition, Piece, ToolRef } from '../../../shared/inventory/inventory.ts';
import { lazy } from '../../base/collections.ts';
import type { Counter } from '../../base/counters/counter.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { PricedTool, Pricing, PricingInput } from '../kit/client.ts';
import { tokensIn } from '../kit/item-source.ts';
import type { Measured } from '../kit/measured.ts';
import { Allowance } from '../kit/pricing/allowance.ts';
import { anyStarted, builtinOn, not, priceBuiltins, systemPromptOf } from '../kit/pricing/builtins.ts';
import { withEffects } from '../kit/pricing/effects.ts';
import { pricedTool } from '../kit/pricing/servers.ts';
import { speltOnce } from '../kit/pricing/spelt-once.ts';
import { BUILTINS, OPENAI_ONLY } from './builtins.ts';
import { deferredLines } from './deferred-list.ts';
import type { CodexItems } from './items/index.ts';
import { loadingModeOf, type Mode, measuredFor } from './models.ts';
import { joinName, namespacesAmong, sentNamesAmong } from './names.ts';
import type { CodexServer } from './servers.ts';
import { frameOf, listingFlaw, type Route, routeOf, type WireContext, wireOf } from './wire.ts';

export interface PricingSetup extends Omit<CodexItems, 'providers'> {
  servers: CodexServer[];
  openAi: boolean;
  /** The names of the measured effects that hold. */
  effects: string[];
  /** What the request says of the commands that rules allow. */
  approved: string;
  isOff(tool: ToolRef): boolean;
}

/** The measured text of the list of deferred tools with no server. Every other text is a namespace of built-ins. */
export const DEFERRED_LIST = 'deferredList';

const LOADING: Record<Mode, Pick<Pricing, 'loading' | 'loadingNote' | 'lookup' | 'defersWhile'>> = {
  code: {
    loading: 'search',
    loadingNote:
      'With this model Codex sends one line for each server, and the model looks its tools up from a script.',
    lookup: {
      hits: 8,
      note: "The model's own filter decides how many tools a look-up prints; Tare assumes 8. Each repeats its server's instructions, and Codex cuts what is printed at about 12,000 tokens.",
    },
    defersWhile: { kind: 'all', of: [] },
  },
  search: {
    loading: 'search',
    loadingNote: 'With this model Codex sends one line for each server, and the model has to search for its tools.',
    lookup: { hits: 8, note: "A search returns up to 8 tools, and each of their servers' instructions once." },
    defersWhile: { kind: 'all', of: [] },
  },
  eager: {
    loading: 'eager',
    loadingNote: 'Codex does not know this model, so it sends every definition every time, called or not.',
    defersWhile: null,
  },
};

interface Loaded extends WireContext {
  server: CodexServer;
  listing: Listing;
  route: Route;
  namespace: string;
  /** The names of its tools that are on. */
  on: string[];
  /** Why none of its tools is sent. */
  lost: string | undefined;
}

function loadedServers(setup: PricingSetup, { listings }: PricingInput, mode: Mode): Loaded[] {
  const loaded = setup.servers.flatMap((server) => {
    const listing = listings.get(server.name);
    if (!listing) return [];
    const route = routeOf(mode, server.omitted);
    const on = listing.tools.map(({ name }) => name).filter((name) => !setup.isOff({ server: server.name, name }));
    const instructions = listing.instructions?.trim() ?? '';
    const scripted = mode === 'code' && route !== 'function';
    const lost = route === 'none' ? 'omit_tools_from leaves it no way to this model' : listingFlaw(listing.tools);
    const context = { instructions, scripted, schemaBytes: server.schemaBytes, allowance: new Allowance() };
    return [{ server, listing, route, on, lost, ...context }];
  });
  const namespaceOf = namespacesAmong(loaded.filter(isActive).map(({ server }) => server.name));
  return loaded.map((own) => ({ ...own, namespace: namespaceOf(own.server.name) }));
}

const isActive = ({ server, on, lost }: Pick<Loaded, 'server' | 'on' | 'lost'>): boolean =>
  server.starts && !server.skipped && !lost && on.length > 0;

function priceTools(loaded: Loaded, counter: Counter): PricedTool[] {
  const { server, listing, route, namespace, on } = loaded;
  const sentNameOf = sentNamesAmong(server.name, namespace, on);
  const named = listing.tools.map((tool) => ({ tool, sent: sentNameOf(tool.name) }));
  const { scripted, instructions, schemaBytes } = loaded;
  const inputs = ['codex', scripted, instructions, schemaBytes, named.map(({ sent }) => sent)];
  const spelt = speltOnce(listing, counter, inputs, () =>
    named.map(({ tool, sent }) => {
      const wire = wireOf(tool, sent, loaded);
      return { tool, sent, wire, tokens: counter.count(wire.whole), lookup: lazy(() => counter.count(wire.found)) };
    }),
  );
  return spelt.map(({ tool, sent, wire, tokens, lookup }) => {
    const { whole, found, cut, dropped, endless } = wire;
    const deferred = route === 'deferred' && !dropped && !loaded.lost;
    return pricedTool(server.name, tool, {
      wireName: joinName(sent),
      tokens,
      ...(deferred && { deferred: { tokens: 0 }, lookup: lookup() }),
      dropped: loaded.lost ?? dropped,
      cut,
      endless,
      json: whole,
      line: deferred ? found : null,
    });
  });
}

/** Codex ends the description of each of a plugin's tools with the plugin's name. */
const mentionsOf = ({ server: { pluginTitle }, on }: Loaded): string =>
  pluginTitle ? ` This tool is part of plugin \`${pluginTitle}\`.`.repeat(on.length) : '';

function serverPieces(all: Loaded[], measured: Measured, counter: Counter): Piece[] {
  const listed = all.filter((loaded) => loaded.route === 'deferred' && isActive(loaded));
  const linesWith = (servers: Loaded[]): Map<string, string> =>
    deferredLines(servers, measured.texts[DEFERRED_LIST]?.chars ?? 0);
  const lines = linesWith(listed);
  return all.flatMap((loaded) => {
    const { namespace, instructions, route, server } = loaded;
    const piece = (label: string, text: string, ...also: Condition[]): Piece[] => {
      const when: Condition = { kind: 'all', of: [{ kind: 'any-tool-on', server: server.name }, ...also] };
      return text ? [{ label, server: server.name, tokens: counter.count(text), when }] : [];
    };
    const [label, frame] = [instructions ? 'Instructions' : 'Heading', frameOf(namespace, loaded)];
    const mentions = piece(
      'Name of its plugin in each tool',
      mentionsOf(loaded),
      ...(route === 'deferred' ? [not({ kind: 'deferring' })] : []),
    );
    if (route !== 'deferred') return [...piece(label, frame), ...mentions];
    // A server that is off is priced as the one more line that it would be.
    const line = lines.get(namespace) ?? linesWith([...listed, loaded]).get(namespace) ?? '';
    return [
      ...piece('Line in the list of servers', line, { kind: 'deferring' }),
      ...piece(label, frame, not({ kind: 'deferring' })),
      ...mentions,
    ];
  });
}

function builtinsOf(
  measured: Measured,
  setup: PricingSetup,
  { counter, model }: PricingInput,
): { tools: PricedTool[]; pieces: Piece[] } {
  const servers = setup.servers.filter(({ skipped }) => !skipped).map(({ name }) => name);
  // The terminal interface has a server of its own.
  const alwaysServed = setup.effects.includes('interactive');
  const sent = measured.tools
    .map((tool) => (alwaysServed ? { ...tool, forResources: false } : tool))
    .filter(({ name }) => setup.openAi || name !== OPENAI_ONLY)
    .filter(({ forResources }) => !forResources || servers.length > 0);
  // Any server brings in the resource tools, whether it has resources or not.
  const withServer = new Set(sent.filter(({ forResources }) => forResources).map(({ name }) => name));
  const needs = { when: anyStarted(servers), why: 'only while a server is on' };
  const plain = sent.map((tool) => ({ ...tool, forResources: false }));
  const tools = priceBuiltins(plain, BUILTINS, new Map(), counter).map(([tool]) => ({
    ...tool,
    tokens: (tool.tokens ?? 0) + tokensIn(setup.growthOf(tool.name, model), counter),
    ...(withServer.has(tool.name) && { needs }),
    ...(tool.name === 'tool_search' && { loader: true }),
  }));
  const pieces = Object.entries(measured.texts).flatMap(([namespace, size]): Piece[] => {
    const members = tools.filter(({ name }) => name.startsWith(`${namespace}__`));
    if (!size || members.length === 0) return [];
    const when: Condition = { kind: 'any', of: members.map(({ name }) => builtinOn(name)) };
    return [{ label: `Heading of ${namespace}`, server: null, tokens: counter.scale(size), when }];
  });
  return { tools, pieces };
}

function approvedPieces({ approved }: PricingSetup, counter: Counter): Piece[] {
  const when: Condition = { kind: 'all', of: [] };
  return approved ? [{ label: 'Commands that rules allow', server: null, tokens: counter.count(approved), when }] : [];
}

export function price(setup: PricingSetup, input: PricingInput): Pricing {
  const { counter } = input;
  const measured = withEffects(measuredFor(input.model), setup.effects);
  const mode = loadingModeOf(measured);
  const builtins = builtinsOf(measured, setup, input);
  const loaded = loadedServers(setup, input, mode);
  const prompt = systemPromptOf(measured, counter, (name) => !setup.isOff({ server: null, name }));
  return {
    ...LOADING[mode],
    tools: [...builtins.tools, ...loaded.flatMap((server) => priceTools(server, counter))],
    pieces: [...builtins.pieces, ...approvedPieces(setup, counter), ...serverPieces(loaded, measured, counter)],
    catalog: null,
    systemPrompt: prompt + setup.promptChange(input.model, counter),
    circumstances: setup.effects,
    measuredOn: measured.version,
  };
}
