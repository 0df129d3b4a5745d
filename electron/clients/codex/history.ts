import fs from 'node:fs';
import path from 'node:path';
import { isString, itemsOf, stringsOf, valueAt } from '../../base/json.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { compressedPart } from '../kit/history/compressed-file.ts';
import type { EventLog } from '../kit/history/events.ts';
import type { HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import { type LineFormat, linePart } from '../kit/history/line-file.ts';
import { pace } from '../kit/history/pace.ts';
import { entriesIn, parseRecord } from '../kit/history/records.ts';
import { idAfter, sizeOfJson, sizeOfValue } from '../kit/history/result-size.ts';
import { codexHome } from './locations.ts';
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

const OUTPUT = /^(?:function_call|custom_tool_call|tool_search)_output$/;
const CALL_ID = Buffer.from('"call_id":"');
const AFTER_OUTPUT = Buffer.from(',"internal_chat_message_metadata_passthrough":');
/** How the id of a call that a script made starts. */
const IN_SCRIPT = 'exec-';

const SKILL_BODY = /^<skill>\n<name>(.+)<\/name>/;
const SKILL_FILE = /[^\s'"`]{1,250}[\\/]SKILL\.md/g;

/** The model takes up a skill by reading its file. */
function readSkillFiles(command: string, id: string, time: number, log: EventLog): void {
  if (!command.includes('SKILL.md')) return;
  for (const [file] of command.matchAll(SKILL_FILE)) log.use(id, time, 'skill', file);
}

function readCommand(item: unknown, id: string, time: number, log: EventLog): void {
  // Only the parsed form keeps a path with a space in it whole.
  const paths = itemsOf(valueAt(item, 'parsed_cmd')).map((command) => valueAt(command, 'path'));
  const files = stringsOf(paths).filter((file) => file.endsWith('SKILL.md'));
  for (const file of files) log.use(id, time, 'skill', file);
  if (files.length === 0) readSkillFiles(stringsOf(valueAt(item, 'command')).join(' '), id, time, log);
}

/** Only what a script prints reaches the model. Each of its calls gets a share of that, up to its own result's size. */
function readOutput(callId: string, size: number, log: EventLog): void {
  const direct = log.open.get(callId);
  const inner = direct ? [] : [...log.open].filter(([id]) => id.startsWith(IN_SCRIPT));
  const returned = inner.reduce((sum, [, call]) => sum + call.size, 0);
  for (const [id, call] of inner) {
    log.result(call.id, call.size * Math.min(1, size / Math.max(1, returned)));
    log.open.delete(id);
  }
  log.result(direct?.id ?? callId, Math.max(0, size - returned));
  log.open.delete(callId);
}

function readItem(item: unknown, time: number, log: EventLog): void {
  const [type, server, name] = ['type', 'server', 'tool'].map((key) => valueAt(item, key));
  // No other file repeats an item, but some providers use one call id again and again.
  const id = `${valueAt(item, 'id')} ${time}`;
  const builtin = BUILTIN_CALLS.get(String(type));
  const called = type === 'McpToolCall' && isString(server) && isString(name) ? wireName({ server, name }) : builtin;
  if (type === 'UserMessage') log.question(id, time);
  if (called === undefined) return;
  log.call(id, time, called, valueAt(item, 'arguments'));
  const size = sizeOfValue(valueAt(item, 'result') ?? valueAt(item, 'aggregated_output'));
  log.open.set(String(valueAt(item, 'id')), { id, size });
  log.trace(id, time, 'plugin', valueAt(item, 'pluginId'));
  if (type === 'CommandExecution') readCommand(item, id, time, log);
}

/** A legacy thread has events in place of items. A fork repeats them under new times, so no id holds the time. */
function readLegacyEvent(event: unknown, time: number, log: EventLog): void {
  const field = (...path: string[]): unknown => valueAt(event, ...path);
  const [type, server, name] = [field('type'), field('invocation', 'server'), field('invocation', 'tool')];
  if (type === 'task_started') log.turn = field('turn_id');
  else if (type === 'user_message') log.question(keyOf([log.turn ?? time, field('message')]), time);
  else if (type === 'mcp_tool_call_end' && isString(server) && isString(name)) {
    const id = keyOf([field('call_id'), field('duration')]);
    log.call(id, time, wireName({ server, name }), field('invocation', 'arguments'));
    log.open.set(String(field('call_id')), { id, size: sizeOfValue(field('result')) });
  }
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
  if (!legacy) return;
  readLegacyScript(call, time, log);
  if (name !== 'apply_patch')
    readSkillFiles(String(valueAt(call, 'input') ?? valueAt(call, 'arguments')), id, time, log);
}

/** A skill that a person names with `$` comes as a message of its own. */
function readMessage(message: unknown, time: number, log: EventLog): void {
  const text = valueAt(itemsOf(valueAt(message, 'content'))[0], 'text');
  if (valueAt(message, 'role') === 'user' && isString(text))
    log.use(String(valueAt(message, 'id') ?? time), time, 'skill', SKILL_BODY.exec(text)?.[1]);
}

function readMeta(meta: unknown, time: number, log: EventLog): void {
  const [id, cwd, spawn] = [
    valueAt(meta, 'id'),
    valueAt(meta, 'cwd'),
    valueAt(meta, 'source', 'subagent', 'thread_spawn'),
  ];
  if (isString(cwd)) log.folder ??= cwd;
  if (spawn) log.use(String(id), time, 'subagent', valueAt(spawn, 'agent_role') ?? 'default');
}

const ROLLOUT: LineFormat = {
  treats(head): 'skip' | 'size' | 'read' {
    const [matched, kind = '', inner = ''] = KINDS.exec(head) ?? [];
    if (matched === undefined || WANTED.test(kind) || WANTED.test(inner)) return 'read';
    if (OUTPUT.test(inner)) return 'size';
    return inner === 'message' && head.includes('"text":"<skill>') ? 'read' : 'skip';
  },
  size(line, log): void {
    const [id, end] = [idAfter(line, CALL_ID), line.lastIndexOf(AFTER_OUTPUT)];
    if (id === undefined) return;
    const start = line.indexOf(CALL_ID) + CALL_ID.length + id.length;
    readOutput(id, sizeOfJson(line.subarray(start, end > start ? end : undefined)), log);
  },
  read(line, log): void {
    const { type, timestamp, ordinal, payload } = parseRecord(line);
    const time = Date.parse(String(timestamp));
    const field = (key: string): unknown => valueAt(payload, key);
    if (type === 'session_meta') readMeta(payload, time, log);
    // Some providers give every response the same id, and a legacy fork repeats the record under a new time.
    else if (type === 'token_usage_record') log.request(keyOf(payload), time);
    else if (type === 'response_item' && field('type') === 'message') readMessage(payload, time, log);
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
  itemKinds: ['skill', 'subagent', 'plugin'],
};
