import type { Condition, Piece, ToolRef } from '../../../shared/inventory/inventory.ts';
import type { Variables } from '../../base/environment.ts';
import { valueAt } from '../../base/json.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { PricedTool, Pricing, PricingInput } from '../kit/client.ts';
import { builtinOn, measuredText, priceBuiltins, systemPromptOf } from '../kit/pricing/builtins.ts';
import { headingOver, pricedTool, whileStarted } from '../kit/pricing/servers.ts';
import { speltOnce } from '../kit/pricing/spelt-once.ts';
import { isBefore } from '../kit/rules/names.ts';
import { autoModeOf, denyListOf } from './auto-mode.ts';
import { BUILTINS } from './builtins.ts';
import type { Config } from './config.ts';
import { isNo, isYes } from './features.ts';
import { builtinsFor, type SessionBuiltins } from './measured.ts';
import { canSearch, providerOf } from './models.ts';
import { type Rules, wireName } from './rules.ts';
import type { ClaudeServer } from './servers.ts';
import { cutText, stripInvisible, wireOf } from './wire.ts';

const UNREAD = "Claude Code takes an empty page cursor for the end of a server's tools";

/** Releases before this one cut text sooner, and leave tool search off behind a custom base URL. */
export const FIRST_RECENT = '2.1.241';

/** Claude Code holds its `auto` threshold against the API's own count, whichever counter Tare shows. This stands in for it. */
const CHARACTERS_A_TOKEN = 2.5;

const EAGERLY = 'so Claude Code sends every definition every time, called or not.';

export interface PricingSetup {
  config: Config;
  rules: Rules;
  servers: ClaudeServer[];
  variables: Variables;
  version: string;
}

/** The share of the window above which tools are deferred: 0 always, 1 never. */
export function searchThreshold(
  { variables, version }: Pick<PricingSetup, 'variables' | 'version'>,
  model: string,
): number {
  const value = variables.ENABLE_TOOL_SEARCH?.trim().toLowerCase() ?? '';
  const betasOff = isYes(variables.CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS);
  if (betasOff || !canSearch(model, providerOf(variables)) || isNo(value)) return 1;
  if (value === '' && variables.ANTHROPIC_BASE_URL && isBefore(version, FIRST_RECENT)) return 1;
  const auto = /^auto(?::(\d+))?$/.exec(value);
  return auto ? Math.min(100, Number(auto[1] ?? 10)) / 100 : 0;
}

function textLimit({ variables, version }: PricingSetup): number {
  const chosen = Number(variables.CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH);
  if (Number.isInteger(chosen) && chosen > 0) return chosen;
  return isBefore(version, FIRST_RECENT) ? 2048 : 4096;
}

function priceServer(
  server: ClaudeServer,
  listing: Listing,
  context: { limit: number; taken: Set<string>; counter: PricingInput['counter'] },
): { tools: PricedTool[]; instructions: Piece[]; notices: Piece[] } {
  const { limit, taken, counter } = context;
  const piece = (label: string, text: string): Piece => whileStarted(server.name, label, counter.count(text));
  const notices: Piece[] = [];
  const spelt = speltOnce(listing, counter, ['claude-code', server.name, limit], () =>
    listing.tools.map((tool) => {
      const name = wireName({ server: server.name, name: tool.name });
      const wire = wireOf(tool, name, limit);
      return { tool, name, wire, tokens: counter.count(wire.json), lineTokens: counter.count(`${name}\n`) };
    }),
  );
  const tools = spelt.map(({ tool, name, wire, tokens, lineTokens }, index): PricedTool => {
    const { json, cut, reported, dropped: flaw } = wire;
    const unread = index >= (listing.beforeEmptyCursor ?? Infinity) ? UNREAD : undefined;
    const dropped = unread ?? flaw ?? (taken.has(name) ? `another tool is also sent as ${name}` : undefined);
    if (!dropped && server.starts) taken.add(name);
    if (reported && !unread)
      notices.push(piece('Notice of a dropped tool', `- "${tool.name}" (MCP server "${server.name}"): "${flaw}"\n`));
    const always = server.alwaysLoad ?? valueAt(tool._meta, 'anthropic/alwaysLoad') === true;
    return pricedTool(server.name, tool, {
      tokens,
      deferred: always ? undefined : { tokens: lineTokens, bulk: json.length },
      dropped,
      cut,
      json,
      line: always ? null : name,
    });
  });
  const text = cutText(stripInvisible(listing.instructions ?? ''), limit);
  return { tools, notices, instructions: text ? [piece('Instructions', `## ${server.name}\n${text}\n\n`)] : [] };
}

function builtinsOf(session: SessionBuiltins, { listings, counter }: PricingInput, defers: Condition): PricedTool[] {
  return priceBuiltins(session.measured.tools, BUILTINS, listings, counter).map(([priced, facts]) => {
    const setter = session.removedBy.get(priced.name);
    const tool = { ...priced, dropped: setter && `${setter} leaves it out` };
    if (facts.forSearch) {
      return { ...tool, loader: true, needs: { when: defers, why: 'only while a tool is deferred' } };
    }
    const tokens = facts.listing ? counter.scale(facts.listing) : counter.count(`${tool.name}\n`);
    return facts.deferred ? { ...tool, deferred: { tokens, bulk: facts.chars }, line: tool.name } : tool;
  });
}

export function price(setup: PricingSetup, input: PricingInput): Pricing {
  const { listings, counter } = input;
  const model = input.model ?? '';
  const { config, rules } = setup;
  const isGiven = (tool: ToolRef): boolean => !rules.verdict(tool).offBy;
  const autoMode = autoModeOf(config, setup.version, model);
  const session = builtinsFor(config, setup.variables, model, autoMode === 'on');
  const { measured } = session;
  const context = { limit: textLimit(setup), taken: new Set<string>(), counter };
  const servers = setup.servers.flatMap((server) => {
    const listing = listings.get(server.name);
    return listing ? [{ server, ...priceServer(server, listing, context) }] : [];
  });
  const section = (label: string, text: string, kind: 'instructions' | 'notices'): Piece[] => {
    const own = servers.flatMap((priced) => priced[kind]);
    return own.length === 0 ? [] : [headingOver(own, label, measuredText(measured, text, counter)), ...own];
  };

  const threshold = searchThreshold(setup, model);
  const bulk = Math.round(threshold * (input.window ?? 200_000) * CHARACTERS_A_TOKEN);
  const defers: Condition = { kind: 'any-deferrable', bulk };
  const anyGiven = (): boolean =>
    measured.tools.some(({ name, forSearch }) => !forSearch && isGiven({ server: null, name })) ||
    servers.some(({ server, tools }) => server.starts && tools.some(isGiven));
  // A main agent picks from the tools, after Claude Code has settled whether it defers any.
  const settled = rules.agent && threshold === 0 && anyGiven();
  const builtins = builtinsOf(session, input, settled ? { kind: 'all', of: [] } : defers);
  const tools = [...builtins, ...servers.flatMap((priced) => priced.tools)];
  const pieces = [
    ...section('Heading of instructions', 'instructionsHeading', 'instructions'),
    ...section('Heading of dropped tools', 'unavailableNotice', 'notices'),
  ];
  const isOn = (name: string): boolean => isGiven({ server: null, name });
  const common = {
    catalog: null,
    systemPrompt: systemPromptOf(measured, counter, isOn),
    measuredOn: measured.version,
    circumstances: session.circumstances,
    denyList: autoMode === 'off' ? undefined : denyListOf(config, rules, measured, counter),
  };

  if (threshold === 1) {
    return {
      ...common,
      tools: tools.filter((tool) => !tool.loader).map((tool) => ({ ...tool, deferred: undefined, line: null })),
      pieces,
      defersWhile: null,
      loading: 'eager',
      loadingNote: `Tool search is off, ${EAGERLY}`,
    };
  }
  const deferrable = [...builtins, ...servers.flatMap((priced) => (priced.server.starts ? priced.tools : []))]
    .filter((tool) => !tool.dropped && isGiven(tool))
    .reduce((sum, tool) => sum + (tool.deferred?.bulk ?? 0), 0);
  const idle = !isOn('ToolSearch')
    ? 'ToolSearch is off'
    : deferrable < bulk && `Tool search starts only once the tools take ${Math.round(threshold * 100)}% of the window`;
  const tokens = measuredText(measured, 'deferredHeading', counter);
  return {
    ...common,
    tools,
    pieces: [...pieces, { label: 'Heading of deferred tools', server: null, tokens, when: { kind: 'deferring' } }],
    defersWhile: { kind: 'all', of: [builtinOn('ToolSearch'), defers] },
    loading: idle ? 'eager' : 'names',
    loadingNote: idle
      ? `${idle}, ${EAGERLY}`
      : 'For most tools Claude Code sends only the name, and loads the definition when the model asks for it.',
  };
}
