import { once } from '../../../shared/base/once.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { inJson, isObject, isTooDeep } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import { descriptionOf, hiddenFlaw, protocolFlaw } from '../../mcp/protocol/mcp-tools.ts';
import type { Allowance } from '../kit/pricing/allowance.ts';
import { declarationOf } from './declaration.ts';
import type { Mode } from './models.ts';
import { joinName, type SentName } from './names.ts';
import { sentSchema, UnreadableSchema } from './schema.ts';

/** How a server's tools reach the model: as functions, in the description of `exec`, once found, or not at all. */
export type Route = 'function' | 'script' | 'deferred' | 'none';

export function routeOf(mode: Mode, omitted: readonly string[]): Route {
  const open = (route: string): boolean => !omitted.includes(route);
  if (mode === 'code' && open('code_mode')) return open('deferred') ? 'deferred' : 'script';
  if (mode === 'search' && open('deferred')) return 'deferred';
  return open('direct') ? 'function' : 'none';
}

/** Codex parses no JSON that nests 128 deep, and a tool starts three levels down in its message. */
const DEEPEST_TOOL = 124;

function toolFlaw(tool: RawTool): string | undefined {
  if (!isObject(tool.inputSchema)) return 'it has no input schema';
  if (!isObject(tool.outputSchema ?? {})) return 'its output schema is not an object';
  if (isTooDeep(tool, DEEPEST_TOOL)) return 'it nests too deep';
  // What the schema holds can cost only the tool itself.
  return protocolFlaw({ ...tool, inputSchema: { type: 'object' } }, { nullIsAbsent: true });
}

/** One malformed tool, even one that is off, costs a server all its tools. */
export const listingFlaw = once((tools: readonly RawTool[]): string | undefined => {
  const flawed = tools.find(toolFlaw);
  return flawed && `Codex rejects the server's whole list because of ${flawed.name}: ${toolFlaw(flawed)}`;
});

export interface Wire {
  /** The definition when it is sent whole. */
  whole: string;
  /** What a look-up that finds it returns. */
  found: string;
  cut?: string;
  dropped?: string;
  endless?: boolean;
}

export interface WireContext {
  /** Whether the model calls it from a script. */
  scripted: boolean;
  instructions: string;
  schemaBytes: number;
  allowance: Allowance;
}

function wireOfSound(tool: RawTool, sent: SentName, context: WireContext): Wire {
  const { scripted, instructions, schemaBytes, allowance } = context;
  const { schema: parameters, lost } = sentSchema(tool.inputSchema, schemaBytes);
  const description = descriptionOf(tool);
  const cuts = [
    ...(lost.length > 0 ? [`its schema is over ${schemaBytes} bytes, and loses its ${formatList(lost, 4)}`] : []),
    ...(sent.name.length < [...tool.name].length ? ['its name is shortened'] : []),
  ];
  const cut = cuts.join('; ') || undefined;
  if (!scripted) {
    const head = { type: 'function', name: sent.name, description, strict: false };
    const found = JSON.stringify({ ...head, defer_loading: true, parameters });
    return { whole: JSON.stringify({ ...head, parameters }), found, cut };
  }
  const name = joinName(sent);
  const { outputSchema } = tool;
  const spelt = allowance.within([parameters, outputSchema], () =>
    declarationOf(name, parameters, outputSchema, allowance),
  );
  const declaration = spelt ?? '';
  const entry = [description, ...(instructions ? [instructions] : []), declaration].join('\n\n');
  return {
    whole: inJson(`### \`${name}\`\n${`${description}\n\n${declaration}`.trimStart()}\n\n`),
    found: JSON.stringify({ name, description: entry }),
    cut,
    endless: spelt === undefined,
  };
}

export function wireOf(tool: RawTool, sent: SentName, context: WireContext): Wire {
  try {
    return { ...wireOfSound(tool, sent, context), dropped: hiddenFlaw(tool) };
  } catch (error) {
    if (!(error instanceof UnreadableSchema)) throw error;
    return { whole: JSON.stringify(tool), found: '', dropped: error.message };
  }
}

/** What surrounds a server's tools when they are sent whole. */
export function frameOf(namespace: string, { scripted, instructions }: WireContext): string {
  if (scripted) return instructions ? inJson(`## ${namespace}\n${instructions}\n\n`) : '';
  const description = instructions || `Tools in the ${namespace} namespace.`;
  return JSON.stringify({ type: 'namespace', name: namespace, description, tools: [] });
}
