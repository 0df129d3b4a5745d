import type { RequestBody } from './mock-model.ts';

export interface SentTool {
  name: string;
  /** Its whole entry in `tools`, as compact JSON. */
  json: string;
}

/** What a client sent to the model, in any of the three wire formats. */
export interface Sent {
  tools: SentTool[];
  /** The system prompt and the messages, joined by newlines. */
  text: string;
  /** The tools that Claude Code lists by name only. */
  deferredNames: string[];
  /** The entries of OpenCode 2's catalog, such as `memory.read_graph`. */
  catalogPaths: string[];
}

/** The group holds the names, each with its newline. */
export const DEFERRED_LIST = /^The following deferred tools .*\n((?:[\w-]+(?:\n|$))+)/m;

const STEP = String.raw`(?:\.([\w$]+)|\["([^"]+)"\])`;
const CATALOG_ENTRY = new RegExp(String.raw`^  - tools${STEP}${STEP}\(.*(?:\n(?!  - tools|- |\n).*)*\n`, 'gm');

/** Each entry of a catalog, with the newline that ends it. */
export function catalogEntries(text: string): { path: string; line: string }[] {
  return [...text.matchAll(CATALOG_ENTRY)].map(([line, ...steps]) => ({ path: steps.filter(Boolean).join('.'), line }));
}

function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsOf);
  if (typeof value !== 'object' || value === null) return [];
  const { text, content } = value as Record<string, unknown>;
  return textsOf(text ?? content);
}

export function readRequest(body: RequestBody): Sent {
  const tools = (body.tools ?? []) as ({ name: string } | { function: { name: string } })[];
  const text = textsOf([body.system, body.instructions, body.messages, body.input]).join('\n');
  return {
    tools: tools.map((tool) => ({ name: 'name' in tool ? tool.name : tool.function.name, json: JSON.stringify(tool) })),
    text,
    deferredNames: DEFERRED_LIST.exec(text)?.[1]?.trimEnd().split('\n') ?? [],
    catalogPaths: catalogEntries(text).map((entry) => entry.path),
  };
}
