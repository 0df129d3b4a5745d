import type { UsageReport } from '../../shared/budget/usage.ts';
import { type Inventory, type Server, type Tool, toolId } from '../../shared/inventory/inventory.ts';

/** An eager client with one built-in of 1,000 tokens, and these servers' tools and instructions, in tokens. */
export function inventoryOf(
  servers: Record<string, Record<string, number>>,
  instructions: Record<string, number> = {},
): Inventory {
  const tool = (server: string | null, name: string, tokens: number) => {
    const wireName = server ? `${server}_${name}` : name;
    return {
      id: toolId({ server, name }),
      server,
      name,
      wireName,
      ruleName: wireName,
      summary: `Does ${name}`,
      enabled: true,
      tokens,
    } as Tool;
  };
  return {
    servers: Object.keys(servers).map((name) => ({ name, enabled: true, starts: true, measuredAt: 1 }) as Server),
    tools: [
      tool(null, 'bash', 1000),
      ...Object.entries(servers).flatMap(([server, tools]) =>
        Object.entries(tools).map(([name, tokens]) => tool(server, name, tokens)),
      ),
    ],
    pieces: Object.entries(instructions).map(([server, tokens]) => ({
      label: 'Instructions',
      server,
      tokens,
      when: { kind: 'server-started', server },
    })),
    defersWhile: null,
    catalog: null,
    loadingOptions: [],
    autonomyChoices: ['runs', 'asks'],
    items: [],
    problems: [],
    systemPrompt: 1000,
  } as Inventory;
}

/** Calls by wire name. */
export function usageOf(calls: Record<string, number>): UsageReport {
  const tools = Object.entries(calls).map(([wireName, count]) => ({ wireName, calls: count, lastUsed: 1 }));
  const usage = { days: 30, coveredDays: 30, questions: 40, questionsByDay: [10, 10, 20], requests: 150, tools };
  return { here: usage, everywhere: usage, warnings: [] };
}
