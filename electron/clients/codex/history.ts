import fs from 'node:fs';
import path from 'node:path';
import { isString, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { compressedPart } from '../kit/history/compressed-file.ts';
import type { EventLog } from '../kit/history/events.ts';
import type { HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import { type LineFormat, linePart } from '../kit/history/line-file.ts';
import { pace } from '../kit/history/pace.ts';
import { entriesIn, parseRecord } from '../kit/history/records.ts';
import { codexHome } from './config.ts';
import { joinName, wireName } from './names.ts';

/** A built-in that a script calls shows only as what it did. */
const BUILTIN_CALLS = new Map([
  ['CommandExecution', 'exec_command'],
  ['FileChange', 'apply_patch'],
  ['ImageView', 'view_image'],
  ['WebSearch', 'web_search'],
]);

const KINDS = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;
const WANTED =
  /^(?:session_meta|token_usage_record|item_completed|task_started|user_message|mcp_tool_call_end|(?:function|custom_tool|tool_search)_call)$/;

function readItem(item: unknown, time: number, log: EventLog): void {
  const [type, server, name] = ['type', 'server', 'tool'].map((key) => valueAt(item, key));
  // No other file repeats an item, but some providers use one call id again and again.
  const id = `${valueAt(item, 'id')} ${time}`;
  const builtin = BUILTIN_CALLS.get(String(type));
  if (type === 'UserMessage') log.question(id, time);
  else if (builtin) log.call(id, time, builtin);
  else if (type === 'McpToolCall' && isString(server) && isString(name))
    log.call(id, time, wireName({ server, name }), valueAt(item, 'arguments'));
}

/** A legacy thread has events in place of items. A fork repeats them under new times, so no id holds the time. */
function readLegacyEvent(event: unknown, time: number, log: EventLog): void {
  const field = (...path: string[]): unknown => valueAt(event, ...path);
  const [type, server, name] = [field('type'), field('invocation', 'server'), field('invocation', 'tool')];
  if (type === 'task_started') log.turn = field('turn_id');
  else if (type === 'user_message') log.question(keyOf([log.turn ?? time, field('message')]), time);
  else if (type === 'mcp_tool_call_end' && isString(server) && isString(name))
    log.call(
      keyOf([field('call_id'), field('duration')]),
      time,
      wireName({ server, name }),
      field('invocation', 'arguments'),
    );
}

/** A legacy thread records no command that a script ran, so the script's text has to tell. */
function readLegacyScript(call: unknown, time: number, log: EventLog): void {
  const [name, id, script] = ['name', 'call_id', 'input'].map((key) => valueAt(call, key));
  if (name !== 'exec' || !isString(script)) return;
  for (const { 1: builtin = '', index } of script.matchAll(/\btools\.(?!mcp__)(\w+)\(/g))
    log.call(`${id} ${index}`, time, builtin);
}

/** A built-in that the model calls itself. A subagent's file repeats these, under the same id. */
function readCall(call: unknown, time: number, log: EventLog, legacy: boolean): void {
  const [type, id, namespace] = ['type', 'call_id', 'namespace'].map((key) => valueAt(call, key));
  const name = type === 'tool_search_call' ? 'tool_search' : valueAt(call, 'name');
  if (!isString(id) || !isString(name)) return;
  const whole = isString(namespace) && namespace !== 'functions' ? joinName({ namespace, name }) : name;
  const hasItem = whole.startsWith('mcp__') || (!legacy && [...BUILTIN_CALLS.values()].includes(whole));
  if (!hasItem) log.call(id, time, whole);
  if (legacy) readLegacyScript(call, time, log);
}

const ROLLOUT: LineFormat = {
  skips(head): boolean {
    const [matched, kind = '', inner = ''] = KINDS.exec(head) ?? [];
    return matched !== undefined && !WANTED.test(kind) && !WANTED.test(inner);
  },
  read(line, log): void {
    const { type, timestamp, ordinal, payload } = parseRecord(line);
    const time = Date.parse(String(timestamp));
    const field = (key: string): unknown => valueAt(payload, key);
    if (type === 'session_meta' && isString(field('cwd'))) log.folder ??= String(field('cwd'));
    // Some providers give every response the same id, and a legacy fork repeats the record under a new time.
    else if (type === 'token_usage_record') log.request(keyOf(payload), time);
    // Only the lines of a paginated thread are numbered.
    else if (type === 'response_item') readCall(payload, time, log, ordinal === undefined);
    else if (type === 'event_msg' && field('type') === 'item_completed') readItem(field('item'), time, log);
    else if (type === 'event_msg') readLegacyEvent(payload, time, log);
  },
};

async function* rolloutsIn(folder: string, search: HistorySearch): AsyncGenerator<HistoryPart> {
  await pace();
  for (const entry of entriesIn(folder, search.warn)) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) yield* rolloutsIn(file, search);
    if (!entry.isFile() || !/^rollout-.*\.jsonl(?:\.zst)?$/.test(entry.name)) continue;
    try {
      const stats = fs.statSync(file);
      if (stats.mtimeMs < search.since) continue;
      yield (file.endsWith('.zst') ? compressedPart : linePart)(file, stats, ROLLOUT);
    } catch (error) {
      search.warn(file, error);
    }
  }
}

export const history: HistoryReader = {
  async *parts(search): AsyncIterable<HistoryPart> {
    const home = codexHome(search.environment, search.project);
    for (const folder of ['sessions', 'archived_sessions']) yield* rolloutsIn(path.join(home, folder), search);
  },
  aliases: [['web__run', 'web_search']],
};
