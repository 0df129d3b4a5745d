import { isObject, isString, valueAt } from '../json.ts';
import { excerptOf } from './failures.ts';
import type { Listing, RawTool } from './listing.ts';

export type ToolList = Pick<Listing, 'tools' | 'warnings'>;

const MAX_PAGES = 1000;

const isNamed = (tool: unknown): tool is RawTool => isObject(tool) && isString(tool.name) && tool.name !== '';

function usableTools(entries: unknown[]): ToolList {
  const named = entries.filter(isNamed);
  const byName = new Map<string, RawTool>();
  const repeated = new Set<string>();
  for (const tool of named) {
    if (byName.has(tool.name)) repeated.add(tool.name);
    else byName.set(tool.name, tool);
  }

  const warnings: string[] = [];
  const nameless = entries.length - named.length;
  if (nameless > 0) warnings.push(`Left out ${nameless} ${nameless === 1 ? 'tool' : 'tools'} with no name.`);
  if (repeated.size > 0) {
    warnings.push(`Listed more than once, so only the first counts: ${excerptOf([...repeated].join(', '))}`);
  }
  return { tools: [...byName.values()], warnings };
}

/** Gathers every page of `tools/list`. Tools are not validated, since one bad schema must not hide the others. */
export async function collectTools(requestPage: (cursor?: string) => Promise<unknown>): Promise<ToolList> {
  const pages: unknown[][] = [];
  const cursors = new Set<string>();
  const finish = (stoppedBy?: string): ToolList => {
    const { tools, warnings } = usableTools(pages.flat());
    return { tools, warnings: stoppedBy ? [`The list may be incomplete: ${stoppedBy}.`, ...warnings] : warnings };
  };

  let cursor: string | undefined;
  while (pages.length < MAX_PAGES) {
    const page = await requestPage(cursor);
    const tools = valueAt(page, 'tools');
    if (!Array.isArray(tools)) throw new Error('it has no "tools" array');
    pages.push(tools);

    const next = valueAt(page, 'nextCursor') ?? '';
    if (next === '') return finish();
    if (!isString(next)) return finish('the server gave a page cursor that is not a string');
    if (cursors.has(next)) return finish('the server gave the same page cursor twice');
    cursors.add(next);
    cursor = next;
  }
  return finish(`Tare stopped after ${MAX_PAGES} pages`);
}
