import type { Row } from '../../../../shared/base/rows.ts';
import { type Condition, toolId } from '../../../../shared/inventory/inventory.ts';
import type { Counter, Size } from '../../../base/counters/counter.ts';
import type { Listing } from '../../../mcp/protocol/listing.ts';
import { declaresResources } from '../../../mcp/protocol/mcp-tools.ts';
import type { PricedTool } from '../client.ts';
import type { Measured, MeasuredTool } from '../measured.ts';

/** A built-in's fixed row, what it does in Tare's own words, and whether it is `Tool.essential`. */
export type BuiltinTable = Readonly<Record<string, readonly [Row, string, 'essential'?]>>;

export const builtinOn = (name: string): Condition => ({ kind: 'tool-on', id: toolId({ server: null, name }) });

export const not = (of: Condition): Condition => ({ kind: 'not', of });

export const anyStarted = (servers: readonly string[]): Condition => ({
  kind: 'any',
  of: servers.map((server) => ({ kind: 'server-started', server })),
});

export function pickMeasured<Own extends Measured>(all: readonly Own[], wanted: (measured: Own) => boolean): Own {
  const measured = all.find(wanted);
  if (!measured) throw new Error('The built-in figures lack a variant. Regenerate them with `npm run measure`.');
  return measured;
}

function needsOf(tool: MeasuredTool, withResources: string[]): PricedTool['needs'] {
  const needs: [Condition, string][] = [];
  if (tool.forResources) needs.push([anyStarted(withResources), 'a server has resources']);
  if (tool.replaces) needs.push([not(builtinOn(tool.replaces)), `${tool.replaces} is off`]);
  if (tool.leavesWith) needs.push([builtinOn(tool.leavesWith), `${tool.leavesWith} is on`]);
  if (needs.length === 0) return undefined;
  const why = `only while ${needs.map(([, words]) => words).join(' and ')}`;
  return { when: { kind: 'all', of: needs.map(([condition]) => condition) }, why };
}

/** The built-ins as sent whole. The resource tools are among them only where some server would bring them in. */
export function priceBuiltins(
  tools: readonly MeasuredTool[],
  table: BuiltinTable,
  listings: ReadonlyMap<string, Listing>,
  counter: Counter,
): [PricedTool, MeasuredTool][] {
  const withResources = [...listings].filter(([, listing]) => declaresResources(listing)).map(([name]) => name);
  return tools
    .filter((tool) => !tool.forResources || withResources.length > 0)
    .map((tool) => {
      const [row, description, essential] = table[tool.name] ?? ['external', '', 'essential'];
      const priced: PricedTool = {
        server: null,
        name: tool.name,
        description,
        placement: { row },
        essential: essential !== undefined,
        tokens: counter.scale(tool),
        variants: tool.whenOff?.map((size) => ({ when: not(builtinOn(size.off)), tokens: counter.scale(size) })),
        needs: needsOf(tool, withResources),
        fixed: tool.fixed ? 'no rule of its own removes it' : undefined,
        json: null,
        line: null,
      };
      return [priced, tool];
    });
}

/** Some of the prompt is there for one built-in, and leaves with it. */
export function systemPromptOf(measured: Measured, counter: Counter, isOn: (builtin: string) => boolean): number {
  const parts = [measured.systemPrompt, ...measured.prompts.filter(({ tool }) => isOn(tool))];
  return parts.reduce((sum, part) => sum + counter.scale(part), 0);
}

export function sizeOfText(measured: Measured, name: string): Size {
  const size = measured.texts[name];
  if (!size) throw new Error(`The built-in figures lack "${name}". Regenerate them with \`npm run measure\`.`);
  return size;
}

export const measuredText = (measured: Measured, name: string, counter: Counter): number =>
  counter.scale(sizeOfText(measured, name));
