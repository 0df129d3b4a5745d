import type { Inventory, Tool } from '../inventory/inventory.ts';
import type { Weighing } from '../totals/totals.ts';
import type { Usage } from './usage.ts';

/** What the comparison assumes where neither the client nor the history says. */
const LOADER_TOKENS = 100;
const TOOLS_PER_LOAD = 2;
const LINE_CHARACTERS = 160;

export interface Situation {
  tools: number;
  /** For one tool, on average. */
  definition: number;
  line: number;
  /** What all the lines take at most, where a catalog has a budget. */
  mostLines?: number;
  /** All else in a request. */
  other: number;
  /** The tool that loads the others. */
  loader: number;
  requestsPerQuestion: number;
  /** How often a question has to load tools, from 0 to 1. */
  loadsPerQuestion: number;
}

export interface BreakEven extends Situation {
  /** Tokens a question. */
  eager: number;
  onDemand: number;
  /** The fewest tools of this size for which loading on demand is cheaper. Null if it never is. */
  turnsAt: number | null;
}

function withEveryLine(situation: Situation): Pick<BreakEven, 'eager' | 'onDemand' | 'turnsAt'> {
  const { definition, line, other, loader, requestsPerQuestion: requests, loadsPerQuestion: loads } = situation;
  const eager = (tools: number): number => requests * (other + tools * definition);
  // A load is one more request, and its result stays in the history for all those after it.
  const onDemand = (tools: number): number =>
    (requests + loads) * (other + loader + tools * line) +
    loads * requests * Math.min(tools, TOOLS_PER_LOAD) * definition;
  const lead = (tools: number): number => onDemand(tools) - eager(tools);
  const gain = lead(TOOLS_PER_LOAD) - lead(TOOLS_PER_LOAD + 1);
  const turnsAt =
    lead(1) < 0 ? 1 : gain <= 0 ? null : TOOLS_PER_LOAD + Math.max(0, Math.floor(lead(TOOLS_PER_LOAD) / gain) + 1);
  return { eager: Math.round(eager(situation.tools)), onDemand: Math.round(onDemand(situation.tools)), turnsAt };
}

export function breakEvenOf(situation: Situation): BreakEven {
  const { mostLines, loader } = situation;
  const open = withEveryLine(situation);
  if (mostLines === undefined) return { ...situation, ...open };
  const full = withEveryLine({ ...situation, line: 0, loader: loader + mostLines });
  const turns = [open.turnsAt, full.turnsAt].filter((tools) => tools !== null);
  return {
    ...situation,
    eager: open.eager,
    onDemand: Math.min(open.onDemand, full.onDemand),
    turnsAt: turns.length > 0 ? Math.min(...turns) : null,
  };
}

/** The MCP tools that the client is given. One of the gateway's has the tokens of the operations inside it. */
function givenIn({ tools, wrappers = [] }: Inventory, { figures }: Weighing): Tool[] {
  const sent = [...tools, ...wrappers].filter(
    (tool) => tool.server !== null && tool.tokens !== null && figures(tool).sent,
  );
  const operations = sent.filter(({ inside }) => inside);
  const withOperations = (wrapper: Tool): Tool => {
    const own = operations.filter(({ server, inside }) => server === wrapper.server && inside === wrapper.name);
    return { ...wrapper, tokens: own.reduce((sum, { tokens }) => sum + (tokens ?? 0), wrapper.tokens ?? 0) };
  };
  return sent.filter(({ inside }) => !inside).map((tool) => (tool.wraps ? withOperations(tool) : tool));
}

/** What a full catalog gives to the MCP tools: as it is filled now, or else all of its budget. */
function mostLinesIn({ catalog }: Inventory, { winners }: Weighing, given: readonly Tool[]): number | undefined {
  const listed = [...(winners ?? [])].filter(({ server }) => server !== null);
  const isFull = listed.length > 0 && listed.length < given.filter(({ deferred }) => deferred).length;
  return isFull ? listed.reduce((sum, { deferred }) => sum + (deferred?.tokens ?? 0), 0) : catalog?.budget;
}

/** Whether loading the MCP tools on demand would pay, with these tools and this person's rounds. Null with no such tools. */
export function breakEvenFor(
  inventory: Inventory,
  weighing: Weighing,
  requestsPerQuestion: number,
  usage: Usage | null,
): BreakEven | null {
  const tools = givenIn(inventory, weighing);
  if (tools.length === 0) return null;
  const mean = (of: (tool: Tool) => number): number => tools.reduce((sum, tool) => sum + of(tool), 0) / tools.length;
  const wireNames = new Set(
    [...tools, ...inventory.tools.filter((tool) => tool.inside && weighing.figures(tool).sent)].map(
      ({ wireName }) => wireName,
    ),
  );
  const calls = usage?.tools.reduce((sum, use) => sum + (wireNames.has(use.wireName) ? use.calls : 0), 0) ?? 0;
  return breakEvenOf({
    tools: tools.length,
    definition: mean((tool) => tool.tokens ?? 0),
    line: mean(
      (tool) => tool.deferred?.tokens ?? (tool.wireName.length + Math.min(tool.summary.length, LINE_CHARACTERS)) / 4,
    ),
    mostLines: mostLinesIn(inventory, weighing, tools),
    other: (inventory.systemPrompt ?? 0) + weighing.items.total + (weighing.shares.get(null)?.upfront ?? 0),
    // A client that already defers its own tools has paid for its loader.
    loader: weighing.defers ? 0 : LOADER_TOKENS,
    requestsPerQuestion,
    loadsPerQuestion: usage ? Math.min(1, calls / usage.questions) : 1,
  });
}
