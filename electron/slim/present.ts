import type { GatewaySettings } from '../../shared/inventory/slim-settings.ts';
import { groupedBy } from '../base/collections.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { briefTool } from './brief.ts';
import { namedTools } from './domains.ts';
import { EVERY_TOOL } from './entry/command.ts';
import { groupsOf, groupWrappers } from './group.ts';
import type { Presentation, ToolRules, Wrapper } from './presentation.ts';
import { resultReader } from './result-reader.ts';
import { trimTool } from './schemas/trim.ts';
import { searchHomes, searchWrappers } from './search.ts';
import { heldByWrappers } from './wrapper-rules.ts';
import { freeName, type Homes, OWN_ANSWER_HINTS, type Wrapping, whyOwnName, wrapperTool } from './wrapping.ts';

function homesOf(all: RawTool[], settings: GatewaySettings): Homes {
  if (settings.mode === 'group') return groupsOf(all, settings);
  return settings.mode === 'search' ? searchHomes(all) : new Map();
}

/** Whether a tool may go behind another name, rules aside. */
function wrappable(all: RawTool[], settings: GatewaySettings): (tool: RawTool) => boolean {
  const unwrapped = new Set(settings.unwrapped);
  // Of a name that is listed twice, only the client can say which one counts.
  const namesakes = groupedBy(all, ({ name }) => name);
  return (tool) => !unwrapped.has(tool.name) && namesakes.get(tool.name)?.length === 1 && whyOwnName(tool) === null;
}

function wrappersOf(wrapping: Wrapping, homes: Homes, settings: GatewaySettings): Wrapper[] {
  return settings.mode === 'group' ? groupWrappers(wrapping, homes, settings) : searchWrappers(wrapping);
}

const DESCRIBE_NAMES = ['describe_tool', 'tare_describe', 'tare_describe_tool'];
const DESCRIBES = "Get a tool's whole definition";
const DESCRIBE_SCHEMA = { properties: { name: { type: 'string' } }, required: ['name'] };
/** In characters, about what that one more tool takes. */
const DESCRIBE_SIZE = 250;

function describer(all: readonly RawTool[], rules: ToolRules): Wrapper[] {
  const name = freeName(DESCRIBE_NAMES, all);
  if (name === undefined || rules.isOff(name)) return [];
  return [{ kind: 'describe', tool: wrapperTool(name, DESCRIBES, DESCRIBE_SCHEMA, OWN_ANSWER_HINTS), operations: [] }];
}

/** The short form of each tool that has one. It goes by all of them, so that a switch changes no other tool. */
function briefsOf(tools: readonly RawTool[], settings: GatewaySettings, rules: ToolRules): Map<RawTool, RawTool> {
  if (settings.mode === 'off' || settings.mode === 'trim') return new Map();
  const [whole, described] = [new Set(settings.unwrapped), new Map(settings.descriptions)];
  const briefs = tools.flatMap((tool) => {
    const brief =
      whole.has(tool.name) || rules.isCalledByHook?.(tool.name) ? undefined : briefTool(tool, described.has(tool.name));
    return brief ? [{ ...brief, whole: tool }] : [];
  });
  const pays = briefs.reduce((sum, { saved }) => sum + saved, 0) > DESCRIBE_SIZE;
  return new Map(pays ? briefs.map(({ whole, tool }) => [whole, tool]) : []);
}

/** What the client is given in place of `tools`, which must be all of the server's, those that are off too. */
export function present(tools: readonly RawTool[], settings: GatewaySettings, rules: ToolRules): Presentation {
  const all = namedTools(tools);
  const off = new Set(settings.off);
  const descriptions = new Map(settings.descriptions);
  const edited = all.map((tool) =>
    descriptions.has(tool.name) ? { ...tool, description: descriptions.get(tool.name) } : tool,
  );
  const [homes, mayWrap] = [homesOf(all, settings), wrappable(all, settings)];
  const { denied, guarded } = heldByWrappers(homes, mayWrap, rules);
  const on = edited.filter(
    ({ name }) => !denied.has(name) && !off.has(name) && !off.has(EVERY_TOOL) && !rules.isOff(name),
  );
  const candidates = homes.size > 0 ? on.filter((tool) => mayWrap(tool) && rules.isPlain(tool.name)) : [];
  const hiding = candidates.length > 0 ? wrappersOf({ all, candidates, rules }, homes, settings) : [];
  const wrapped = new Set(hiding.flatMap(({ operations }) => operations.map(({ tool }) => tool.name)));
  const named = on.filter(({ name }) => !wrapped.has(name) && !guarded.has(name));
  const briefs = briefsOf(edited, settings, rules);
  const own = settings.mode === 'off' ? on : named.map((tool) => briefs.get(tool) ?? trimTool(tool));
  const shortened = named.filter((tool) => briefs.has(tool));
  const listed = hiding.filter(({ tool }) => !rules.isOff(tool.name));
  const leavesOut = shortened.length > 0 || listed.some(({ kind }) => kind === 'group');
  const reader = settings.maxResult !== undefined && on.length > 0 ? resultReader(all, rules) : [];
  const wrappers = [...listed, ...(leavesOut ? describer(all, rules) : []), ...reader];
  return { tools: [...own, ...wrappers.map(({ tool }) => tool)], own, shortened, wrappers };
}
