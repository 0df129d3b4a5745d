import { lazy } from '../../base/collections.ts';
import { isObject, isString, isTooDeep, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { RawTool } from '../../mcp/protocol/listing.ts';
import type { Route } from '../../slim/route.ts';
import { hasView } from '../../slim/wrapping.ts';
import { itemTexts, memberTexts, objectText, withTextAt } from '../messages/json-text.ts';
import { META, type Message } from '../messages/message.ts';
import { cutContent, cutText } from './content.ts';
import { HIDDEN, type Keep, noteOn, readable, TOO_LARGE } from './gap.ts';
import { Kept } from './kept.ts';
import { Limit } from './limit.ts';
import { readKept } from './read.ts';
import { StructuredCut } from './structured.ts';

/** What a result answers. */
export interface Call {
  tool: RawTool | undefined;
  /** The name of the tool that reads the rest. Undefined where the client would hide it. */
  reader: string | undefined;
}

/** Holds the results of a server's tools to a number of tokens. */
export class ResultCap {
  private readonly limit: Limit;
  private readonly kept = new Kept();
  /** Calls that became tasks, whose results come in reply to other requests. */
  private readonly tasks = new Map<unknown, Call>();

  constructor(tokens: number) {
    this.limit = new Limit(tokens);
  }

  /** Undefined for a call of any other tool than the reader. */
  route(name: string, args: unknown, { reader }: Pick<Call, 'reader'>): Route | undefined {
    return name === reader ? { kind: 'answer', result: readKept(args, this.kept, this.limit) } : undefined;
  }

  /** The very same reply where it is within the cap, or is no tool's result. */
  applied(reply: Message, asked: Call | undefined): Message {
    const line = this.cut(reply, asked);
    return line === undefined ? reply : { ...reply, line, text: line, value: JSON.parse(line) };
  }

  private cut({ text, value: { result, error } }: Message, asked: Call | undefined): string | undefined {
    const task = valueAt(result, 'task', 'taskId');
    if (asked && isString(task)) this.tasks.set(task, asked);
    const call = asked ?? this.tasks.get(valueAt(result, '_meta', `${META}related-task`, 'taskId'));
    if (!call) return undefined;
    const keep = this.keeper(call);
    const complaint = valueAt(error, 'message');
    if (isString(complaint) && !this.limit.allows(complaint))
      return `${withTextAt(text, ['error', 'message'], JSON.stringify(cutText(complaint, this.limit, keep)))}\n`;
    const members = lazy(() => memberTexts(text));
    const cut = isObject(result) && this.cutResult(result, () => members().get('result') ?? '{}', call, keep);
    return cut ? `${objectText(members().set('result', cut))}\n` : undefined;
  }

  private keeper({ reader }: Call): Keep {
    const idOf = this.kept.forResult();
    return (text) => {
      const id = reader && idOf(text);
      return (gap) => noteOn(text, gap, reader ? (id ? readable(reader, id, gap) : TOO_LARGE) : HIDDEN);
    };
  }

  private cutResult(result: JsonObject, written: () => string, { tool }: Call, keep: Keep): string | undefined {
    const members = lazy(() => memberTexts(written()));
    const [blocks, value, schema] = [itemsOf(result.content), result.structuredContent, tool?.outputSchema];
    const content = cutContent(blocks, () => itemTexts(members().get('content') ?? '[]'), this.limit, keep);
    // A tool's view draws from the structured content, and needs all of it.
    const mayCut = value !== undefined && !(tool && hasView(tool)) && !isTooDeep(value);
    const structured = mayCut
      ? new StructuredCut(
          { value, written: () => members().get('structuredContent') ?? '', schema, blocks },
          this.limit,
        )
      : undefined;
    const json = structured?.isNeeded ? structured.json(keep) : undefined;
    if (content) members().set('content', `[${content.join(',')}]`);
    if (json) members().set('structuredContent', json);
    return content || json ? objectText(members()) : undefined;
  }
}
