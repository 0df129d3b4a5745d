import { entriesOf, isObject, type JsonObject, valueAt } from '../base/json.ts';
import type { RawTool } from '../mcp/protocol/listing.ts';
import { collectTools } from '../mcp/protocol/tool-pages.ts';
import type { Line } from './messages/lines.ts';
import type { Message } from './messages/message.ts';

/** Far from where clients count, and a number that every server can hold. */
const FIRST_OWN_ID = 2 ** 30 + 7_000_000;

/** The server answered `tools/list` with this error. */
export class ListRefused extends Error {
  readonly code: unknown;

  constructor(readonly body: unknown) {
    super('The server refused to list its tools');
    this.code = valueAt(body, 'code');
  }
}

export interface ToolList {
  tools: RawTool[];
  /** The last page's result, without its cursor. */
  page: JsonObject;
}

/** Asks the server for its tools, with requests of the gateway's own. */
export class ServerTools {
  /** Undefined until they are listed, and once the server has said that they changed. */
  current: RawTool[] | undefined;
  private changes = 0;
  private nextId = FIRST_OWN_ID;
  private readonly waiting = new Map<string, (reply: JsonObject) => void>();

  constructor(private readonly toServer: (line: Line) => void) {}

  noteChange(): void {
    this.current = undefined;
    this.changes += 1;
  }

  /** Whether this reply was to one of the gateway's own requests. */
  takes({ id = '', value }: Message): boolean {
    this.waiting.get(id)?.(value);
    return this.waiting.delete(id);
  }

  /** Every page, on behalf of this request, whose `_meta` may say who is asking. The first is asked for at once. */
  async list({ method, value }: Message): Promise<ToolList> {
    const { changes } = this;
    const given = entriesOf(valueAt(value, 'params', '_meta'));
    const meta = given.filter(([key]) => method === 'tools/list' || key !== 'progressToken');
    const _meta = meta.length > 0 ? Object.fromEntries(meta) : undefined;
    let page: JsonObject = {};
    const { tools } = await collectTools(async (cursor) => {
      const { result, error } = await this.request({ _meta, cursor });
      if (error !== undefined) throw new ListRefused(error);
      if (isObject(result)) page = { ...result, nextCursor: undefined };
      return result;
    });
    if (changes === this.changes) this.current = tools;
    return { tools, page };
  }

  private request(params: JsonObject): Promise<JsonObject> {
    const id = this.nextId++;
    return new Promise((resolve) => {
      this.waiting.set(String(id), resolve);
      this.toServer(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/list', params })}\n`);
    });
  }
}
