import fs from 'node:fs';
import path from 'node:path';
import { isString, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { EventLog } from '../kit/history/events.ts';
import type { Extract, HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import type { LineFormat } from '../kit/history/line-file.ts';
import { unlessUnreadable } from '../kit/history/opening.ts';
import { entriesIn, parseRecord } from '../kit/history/records.ts';
import { sizeOfValue } from '../kit/history/result-size.ts';
import { transcriptsIn } from '../kit/history/transcripts.ts';

/** Bookkeeping, and the second copy of a result. */
const BULK = /^\{"(?:\$set"|id":"[^"]*","timestamp":"[^"]*","type":"user","content":\[\{"functionResponse")/;

function readCall(call: unknown, message: string, time: number, log: EventLog): void {
  const [callId, name, input, result] = ['id', 'name', 'args', 'result'].map((key) => valueAt(call, key));
  if (!isString(callId) || !isString(name)) return;
  const id = `${message} ${callId}`;
  log.call(id, time, name, input);
  const parts = itemsOf(result).map((part) => valueAt(part, 'functionResponse', 'response') ?? part);
  const pictures = itemsOf(result).flatMap((part) => itemsOf(valueAt(part, 'functionResponse', 'parts')));
  if (parts.length > 0) log.result(id, sizeOfValue([...parts, ...pictures]));
  if (name === 'activate_skill') log.use(id, time, 'skill', valueAt(input, 'name'));
  else if (name === 'invoke_agent') log.use(id, time, 'subagent', valueAt(input, 'agent_name'));
}

function isTyped({ content }: JsonObject): boolean {
  const text = isString(content) ? content : valueAt(itemsOf(content)[0], 'text');
  return isString(text) && !text.startsWith('<session_context>');
}

/** A message is written again whenever it changes, under the same id. */
const chatFormat = (ofSubagent: boolean): LineFormat => ({
  treats: (head) => (BULK.test(head) ? 'skip' : 'read'),
  read(line, log): void {
    const record = parseRecord(line);
    const { id, type, timestamp, toolCalls } = record;
    const time = Date.parse(String(timestamp));
    if (!isString(id)) return;
    if (type === 'user' && !ofSubagent && isTyped(record)) log.question(id, time);
    if (type !== 'gemini') return;
    if (record.tokens) log.request(id, time);
    for (const call of itemsOf(toolCalls)) readCall(call, id, time, log);
  },
});

/** Each project's folder of chats. No chat names its project: a file beside that folder does. */
export function chatFolders(search: Omit<HistorySearch, 'since'>): { chats: string; project: string | null }[] {
  const { environment, project, warn } = search;
  const top = path.resolve(project, environment.variables.GEMINI_CLI_HOME || environment.home, '.gemini', 'tmp');
  return entriesIn(top, warn)
    .filter((entry) => !entry.isFile())
    .map(({ name }) => ({
      chats: path.join(top, name, 'chats'),
      project: unlessUnreadable(() => fs.readFileSync(path.join(top, name, '.project_root'), 'utf8').trim()) ?? null,
    }));
}

export const history: HistoryReader = {
  async *parts(search): AsyncIterable<HistoryPart> {
    for (const { chats, project: folder } of chatFolders(search)) {
      const formatOf = (file: string): LineFormat => chatFormat(path.dirname(file) !== chats);
      for await (const part of transcriptsIn(chats, formatOf, search.warn))
        yield { ...part, read: async (previous): Promise<Extract> => ({ ...(await part.read(previous)), folder }) };
    }
  },
  aliases: [],
  itemKinds: ['skill', 'subagent', 'plugin'],
};
