import { isObject, isString, isTooDeep, itemsOf, valueAt } from '../../base/json.ts';
import { excerptOf, MAX_REPLY_SIZE, tooLarge } from './failures.ts';
import { MAX_TOOLS, tooDeep, tooManyTools } from './limits.ts';
import { INCOMPLETE, type Listing, type RawTool } from './listing.ts';

export type ToolList = Pick<Listing, 'tools' | 'warnings' | 'firstPage' | 'beforeEmptyCursor'>;

/** A gateway may filter a few pages down to nothing. This many in a row is a list that goes nowhere. */
const MAX_IDLE_PAGES = 100;

const isNamed = (tool: unknown): tool is RawTool => isObject(tool) && isString(tool.name) && tool.name !== '';

/** The server's own answer, as against a connection that failed. */
const isRefusal = (error: unknown): boolean =>
  typeof valueAt(error, 'code') === 'number' || valueAt(error, 'httpStatus') === 400;

/** The usable tools of the pages so far. It refuses a listing as soon as it passes a limit. */
class Gathered {
  readonly byName = new Map<string, RawTool>();
  private readonly repeated = new Set<string>();
  firstPage: number | undefined;
  beforeEmptyCursor: number | undefined;
  private nameless = 0;
  private size = 0;

  add(entry: unknown): void {
    if (!isNamed(entry)) this.nameless++;
    else if (this.byName.has(entry.name)) this.repeated.add(entry.name);
    else {
      if (this.byName.size === MAX_TOOLS) throw tooManyTools();
      if (isTooDeep(entry)) throw tooDeep(`Its tool "${excerptOf(entry.name)}"`);
      this.weigh(JSON.stringify(entry));
      this.byName.set(entry.name, entry);
    }
  }

  /** Counts text that is kept against the size of the listing. */
  weigh(text: string): void {
    this.size += Buffer.byteLength(text);
    if (this.size > MAX_REPLY_SIZE) throw tooLarge();
  }

  finish(stoppedBy?: string): ToolList {
    const { nameless, repeated } = this;
    const warnings = stoppedBy ? [`${INCOMPLETE}: ${stoppedBy}.`] : [];
    if (nameless > 0) warnings.push(`Left out ${nameless} ${nameless === 1 ? 'tool' : 'tools'} with no name.`);
    if (repeated.size > 0) {
      warnings.push(`Listed more than once, so only the first counts: ${excerptOf([...repeated].join(', '))}`);
    }
    const [firstPage, beforeEmptyCursor] = [this.firstPage, this.beforeEmptyCursor].map((count) =>
      count === this.byName.size ? undefined : count,
    );
    return { tools: [...this.byName.values()], warnings, firstPage, beforeEmptyCursor };
  }
}

/**
 * An empty cursor is a cursor, but many older servers end their list with one. Given it back, such a server starts
 * again or answers with an error, and then there is no further page.
 */
async function pageAfterEmptyCursor(request: Promise<unknown>, { byName }: Gathered): Promise<unknown> {
  const end = { tools: [] };
  const page = await request.catch((error: unknown) => (isRefusal(error) ? end : Promise.reject(error)));
  const named = itemsOf(valueAt(page, 'tools')).filter(isNamed);
  const isOver = named.length > 0 ? named.every(({ name }) => byName.has(name)) : !valueAt(page, 'nextCursor');
  return isOver ? end : page;
}

/** Gathers every page of `tools/list`. Tools are not validated, since one bad schema must not hide the others. */
export async function collectTools(requestPage: (cursor?: string) => Promise<unknown>): Promise<ToolList> {
  const gathered = new Gathered();
  const cursors = new Set<string>();
  let cursor: string | undefined;
  for (let idlePages = 0; idlePages < MAX_IDLE_PAGES; ) {
    const page = await (cursor === '' ? pageAfterEmptyCursor(requestPage(cursor), gathered) : requestPage(cursor));
    const tools = valueAt(page, 'tools');
    if (!Array.isArray(tools)) throw new Error('it has no "tools" array');
    const before = gathered.byName.size;
    for (const entry of tools) gathered.add(entry);
    gathered.firstPage ??= gathered.byName.size;
    idlePages = gathered.byName.size > before ? 0 : idlePages + 1;

    const next = valueAt(page, 'nextCursor') ?? null;
    if (next === null) return gathered.finish();
    if (!isString(next)) return gathered.finish('the server gave a page cursor that is not a string');
    if (cursors.has(next)) return gathered.finish('the server gave the same page cursor twice');
    if (next === '') gathered.beforeEmptyCursor = gathered.byName.size;
    gathered.weigh(next);
    cursors.add(next);
    cursor = next;
  }
  return gathered.finish(`the server gave ${MAX_IDLE_PAGES} pages in a row with no new tool`);
}
