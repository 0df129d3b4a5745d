import { type Configuration, listingServer } from '../../e2e/clients/configure.ts';
import { PROGRAMS } from '../../e2e/clients/harness/programs.ts';
import { sample } from '../../e2e/clients/sample.ts';
import { REFERENCE_SERVERS } from '../../e2e/support/scratch.ts';
import type { Size } from '../../electron/base/counters/counter.ts';
import type { Measured, MeasuredTool } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { sortedByName, tryDenials } from './denials.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

/** The model that stands for each variant. */
export const CLAUDE_MODELS = { current: undefined, legacy: 'claude-sonnet-4-5' };

/** It declares resources and has no instructions, so it brings in the resource tools and no text. */
const servers = { memory: REFERENCE_SERVERS.memory };

type Send = (configuration: Configuration) => Promise<Sent>;

const deferredIn = ({ lines }: Sent): string[] => lines.map(({ name }) => name);

function builtinsOf(sent: Sent): Map<string, MeasuredTool> {
  return new Map([...definitionsOf(sent)].filter(([name]) => !name.startsWith('mcp__')));
}

/** `plain` is the size of the text with no server. */
async function measureServerTexts(send: Send, plain: Size): Promise<Record<string, Size>> {
  const instructions = 'Read before you write.';
  const instructed = await send({ servers: { probe: listingServer({ tools: [], instructions }) } });

  const rejected = { name: 'rejected', inputSchema: { type: 'object', properties: { 'a b': { type: 'string' } } } };
  const noticed = await send({ servers: { probe: listingServer({ tools: [rejected] }) } });
  const line = found(/^- "rejected" \(MCP server.*\n/m.exec(noticed.text), 'line on an excluded tool')[0];

  return {
    instructionsHeading: subtract(sizeOf(instructed.text), plain, sizeOf(`## probe\n${instructions}\n\n`)),
    unavailableNotice: subtract(sizeOf(noticed.text), plain, sizeOf(line)),
  };
}

async function measureVariant(variant: string, model: string | undefined): Promise<Measured> {
  const searching: Send = (configuration) => sample('claude-code', { ...configuration, model });
  const eager: Send = (configuration) =>
    sample('claude-code', { ...configuration, model, env: { ENABLE_TOOL_SEARCH: 'false' } });

  const { tools, prompts } = await tryDenials({ send: (deny) => eager({ servers, deny }), builtinsOf });
  const bare = await eager({});
  const withoutServers = builtinsOf(bare);
  const byDefault = await searching({ servers });
  const deferred = new Set(deferredIn(byDefault));
  for (const tool of tools.values()) {
    const listed = tool.replaces ? deferredIn(await searching({ deny: [tool.replaces] })) : deferred;
    if ([...listed].includes(tool.name)) tool.deferred = true;
    if (!tool.replaces && !withoutServers.has(tool.name)) tool.forResources = true;
  }
  for (const [name, tool] of builtinsOf(byDefault)) {
    if (tools.has(name)) continue;
    const stays = builtinsOf(await searching({ deny: [name] })).has(name);
    tools.set(name, { ...tool, forSearch: true, ...(stays && { fixed: true }) });
  }

  const plain = sizeOf(bare.text);
  const names = [...deferred].map((name) => sizeOf(`${name}\n`));
  return {
    version: PROGRAMS['claude-code'].version,
    variant,
    tools: sortedByName(tools.values()),
    prompts,
    texts: {
      deferredHeading: subtract(sizeOf(byDefault.text), plain, ...names),
      ...(await measureServerTexts(eager, plain)),
    },
    systemPrompt: subtract(plain, ...prompts),
  };
}

export async function measureClaudeCode(): Promise<Measured[]> {
  const variants: Measured[] = [];
  for (const [variant, model] of Object.entries(CLAUDE_MODELS)) variants.push(await measureVariant(variant, model));
  return variants;
}
