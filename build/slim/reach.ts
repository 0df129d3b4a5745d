import { isDeepStrictEqual } from 'node:util';
import { itemsOf, valueAt } from '../../electron/base/json.ts';
import type { RawTool } from '../../electron/mcp/protocol/listing.ts';
import { NO_GATEWAY } from '../../electron/slim/entry/command.ts';
import { present } from '../../electron/slim/present.ts';
import type { Presentation, ToolRules } from '../../electron/slim/presentation.ts';
import { type Route, Router } from '../../electron/slim/route.ts';
import type { SlimMode } from '../../shared/inventory/slim-settings.ts';
import { sampleOf } from './sample.ts';

const NO_RULES: ToolRules = { isOff: () => false, isPlain: () => true, isNamed: () => false, autonomyOf: () => 'asks' };

export const presentIn = (mode: SlimMode, tools: readonly RawTool[]): Presentation =>
  present(tools, { ...NO_GATEWAY, mode }, NO_RULES);

const textOf = (route: Route): string =>
  route.kind === 'answer' ? String(valueAt(itemsOf(route.result.content)[0], 'text')) : '';

const namesIn = (route: Route): unknown[] =>
  textOf(route).startsWith('[') ? itemsOf(JSON.parse(textOf(route))).map((manual) => valueAt(manual, 'name')) : [];

/** The calls that a model can work out from the listed tools and `search`, by the tool that each is for. */
function callsOf(listed: readonly RawTool[], tools: readonly RawTool[], router: Router): Map<unknown, Caller> {
  const calls = new Map<unknown, Caller>();
  const takes = (tool: RawTool, key: string): boolean => valueAt(tool.inputSchema, 'properties', key) !== undefined;
  const wrappers = listed.filter(({ name }) => !tools.some((tool) => tool.name === name));
  for (const tool of listed)
    if (!wrappers.includes(tool)) calls.set(tool.name, (args) => router.route(tool.name, args));
  for (const { name, description } of wrappers.filter((tool) => takes(tool, 'arguments'))) {
    for (const [, written = ''] of String(description).matchAll(/\n("(?:[^"\\]|\\.)*"|[^\s(]+)\(/g)) {
      const action: unknown = written.startsWith('"') ? JSON.parse(written) : written;
      calls.set(action, (args) => router.route(name, { action, arguments: args }));
    }
  }
  const [search, execute] = ['query', 'args'].map((key) => wrappers.find((tool) => takes(tool, key))?.name);
  if (search === undefined || execute === undefined) return calls;
  for (const { name } of tools) {
    if (!namesIn(router.route(search, { query: name })).includes(name)) continue;
    calls.set(name, (args) => router.route(execute, { action: name, args }));
  }
  return calls;
}

type Caller = (args: unknown) => Route;

/** A sentence for each tool that cannot be called through `presentation` with its arguments unchanged. */
export function unreachable(tools: readonly RawTool[], presentation: Presentation): string[] {
  const calls = callsOf(presentation.tools, tools, new Router(presentation));
  return tools.flatMap(({ name, inputSchema }) => {
    const args = sampleOf(inputSchema);
    const route = calls.get(name)?.(structuredClone(args));
    if (!route) return [`${name} is not listed or found.`];
    if (route.kind === 'answer') return [`${name} is refused: ${textOf(route).split('\n')[0]}`];
    return route.name === name && isDeepStrictEqual(route.arguments, args) ? [] : [`${name} arrives changed.`];
  });
}
