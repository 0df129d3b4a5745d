import type { Autonomy } from '../../shared/inventory/inventory.ts';
import { entriesOf, type JsonObject, valueAt } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { hintsOf } from '../mcp/protocol/mcp-tools.ts';
import type { ToolRules } from './presentation.ts';

/** The tools that each wrapper stands for, by its name, whatever the rules. */
export type Homes = ReadonlyMap<string, readonly RawTool[]>;

/** What `group` and `search` work from. */
export interface Wrapping {
  /** All of the server's tools, those that are off too. */
  all: readonly RawTool[];
  /** Those that may go behind another name, with the person's descriptions. */
  candidates: readonly RawTool[];
  rules: ToolRules;
}

/** A wrapper may ask where its operation would run. It may not grant more, nor put the operation out of reach. */
const mayStandFor = (wrapper: Autonomy, operation: Autonomy): boolean =>
  wrapper === operation || (wrapper === 'asks' && operation === 'runs');

const VIEW = /(^|\/)ui($|\/)|outputTemplate$/i;

export const hasView = ({ _meta }: RawTool): boolean =>
  entriesOf(_meta).some(([key, value]) => value && VIEW.test(key));

const META_REASONS: [key: RegExp, reason: string][] = [
  [VIEW, 'It has an interface of its own'],
  [/interaction|confirm|approv|consent/i, 'It asks for a person each time'],
  [/always_?-?load/i, 'It asks to be always loaded'],
  [/maxResultSize/i, 'It has its own limit on results'],
  [/fileParams$/i, 'The client fills in its files'],
];

/** Why a client must see this tool under its own name, in a few words. Null where it need not. */
export function whyOwnName(tool: RawTool): string | null {
  if (valueAt(tool.execution, 'taskSupport') === 'required') return 'It runs only as a task';
  const keys = entriesOf(tool._meta).flatMap(([key, value]) => (value === false || value === null ? [] : [key]));
  return META_REASONS.find(([pattern]) => keys.some((key) => pattern.test(key)))?.[1] ?? null;
}

/** The protocol takes an absent hint as the opposite of each of these. */
const REASSURING = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Reassures only where every operation does, and warns where any does. */
export function mergedHints(tools: readonly RawTool[]): JsonObject {
  const merged: JsonObject = {};
  for (const [hint, reassuring] of Object.entries(REASSURING)) {
    const claims = tools.map((tool) => valueAt(hintsOf(tool), hint));
    if (claims.includes(!reassuring)) merged[hint] = !reassuring;
    else if (claims.every((claim) => claim === reassuring)) merged[hint] = reassuring;
  }
  return merged;
}

export function wrapperTool(name: string, description: string, schema: JsonObject, annotations: JsonObject): RawTool {
  const inputSchema = { type: 'object', ...schema };
  return { name, description, inputSchema, ...(Object.keys(annotations).length > 0 && { annotations }) };
}

/** Some models send nothing for an object that names no properties, unless it says this. */
export const ANY_ARGUMENTS = { type: 'object', additionalProperties: true };

/** Whether a client could take this name for one of the server's tools. */
export function takenBy(all: readonly RawTool[]): (name: string) => boolean {
  const taken = new Set(all.map(({ name }) => (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('_')));
  return (name) => taken.has(name);
}

/** The first of these that no client could take for one of the server's tools. */
export function freeName(choices: readonly string[], all: readonly RawTool[]): string | undefined {
  const isTaken = takenBy(all);
  return choices.find((choice) => !isTaken(choice));
}

/**
 * Those that a wrapper of this name may call. A rule that spells its name out was made for it, and holds for all that
 * it calls. One that only happens to match the name was not, so the wrapper is then left out.
 */
export function callableBy(name: string, tools: readonly RawTool[], rules: ToolRules): readonly RawTool[] {
  if (rules.isNamed(name)) return tools;
  if (!rules.isPlain(name) || rules.isOff(name)) return [];
  const wrapper = rules.autonomyOf(name, mergedHints(tools));
  const safe = tools.filter((tool) => mayStandFor(wrapper, rules.autonomyOf(tool.name, hintsOf(tool))));
  // Leaving some out changes its hints, so the rest are checked again.
  return safe.length === tools.length ? tools : callableBy(name, safe, rules);
}

/** The gateway answers these itself, and the server hears nothing of it. */
export const OWN_ANSWER_HINTS = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
