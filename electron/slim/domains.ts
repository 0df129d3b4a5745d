import { placeTool } from '../../shared/base/rows.ts';
import type { GatewaySettings } from '../../shared/inventory/slim-settings.ts';
import { groupedBy } from '../base/collections.ts';
import { isObject, isString } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { hintsOf } from '../mcp/protocol/mcp-tools.ts';
import { addressesOf } from './address.ts';

/** A wrapper's frame costs about four lines, so a domain must bring this many operations for each of its rows. */
const WORTH_A_WRAPPER = 3;

export const namedTools = (tools: readonly RawTool[]): RawTool[] =>
  tools.filter((tool) => isObject(tool) && isString(tool.name));

export const singular = (word: string): string => word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^sui])s$/, '');

/** "pull_request", where every resource that starts with "pull" goes on that way. */
function sharedStart([first = [], ...others]: readonly string[][]): string {
  return first.slice(0, others.every((words) => words[1] === first[1]) ? 2 : 1).join('_');
}

/** The first two words of what each tool works on, less a start that all their names share, such as "browser". */
export function subjectsOf(tools: readonly RawTool[]): Map<string, string[]> {
  const names = namedTools(tools).map(({ name }) => name);
  const starts = names.map((name) => /^[A-Za-z\d]+[_.-](?=.)/.exec(name)?.[0] ?? '');
  const shared =
    names.length > 2 * WORTH_A_WRAPPER && starts.every((start) => start === starts[0]) ? (starts[0] ?? '') : '';
  const addresses = addressesOf(names.map((name) => name.slice(shared.length)));
  return new Map(
    names.map((name) => [name, (addresses.get(name.slice(shared.length))?.resource ?? '').split('_', 2).map(singular)]),
  );
}

/**
 * Each tool's domain, or nothing where too few share it. It takes all of a server's tools, so that switching one off
 * moves no other.
 */
export function domainsOf(tools: readonly RawTool[], settings: Pick<GatewaySettings, 'groups'>): Map<string, string> {
  const [moved, subjects] = [new Map(settings.groups), subjectsOf(tools)];
  const members = namedTools(tools).map((tool) => ({
    name: tool.name,
    row: placeTool(tool.name, hintsOf(tool)).row,
    words: subjects.get(tool.name) ?? [],
  }));
  const domains = new Map<string, string>();
  for (const family of groupedBy(members, ({ words }) => words[0] ?? '').values()) {
    const pays = family.length >= WORTH_A_WRAPPER * new Set(family.map(({ row }) => row)).size;
    const domain = pays || family.length === members.length ? sharedStart(family.map(({ words }) => words)) : '';
    for (const { name } of family) domains.set(name, moved.get(name)?.trim() || domain);
  }
  return domains;
}
