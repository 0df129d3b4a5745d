import path from 'node:path';
import { isString, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import type { EventLog } from '../kit/history/events.ts';
import type { HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import type { LineFormat } from '../kit/history/line-file.ts';
import { parseRecord } from '../kit/history/records.ts';
import { idAfter, sizeOfJson, sizeOfValue } from '../kit/history/result-size.ts';
import { transcriptsIn } from '../kit/history/transcripts.ts';
import { FORMER_NAMES } from './builtins.ts';

const PLAIN_FIELDS = String.raw`(?:"\w+":(?:"[^"\\]*"|\w+),)*?`;
const OTHER_TYPE = '"type":"(?!user"|assistant")[^"]*"';
const TOOL_RESULT = String.raw`"message":\{"role":"user","content":\[\{"(?:tool_use_id|type":"tool_result)"`;

/** Nearly all of a transcript's bytes. A line with its keys in another order is parsed, which only takes longer. */
const BULK = new RegExp(String.raw`^\{${PLAIN_FIELDS}(?:${OTHER_TYPE}|"attachment":|(${TOOL_RESULT}))`);

const CALL_ID = Buffer.from('"tool_use_id":"');
const BLOCKS = '"content":[';
const CONTENT = Buffer.from('"content":');
/** After it the line has the result once more, for the screen. */
const END_OF_MESSAGE = Buffer.from('}]},"');

const COMMAND = /<command-name>\/([^<]+)<\/command-name>/;

function readCall(block: unknown, time: number, log: EventLog): void {
  const [id, name, input] = ['id', 'name', 'input'].map((key) => valueAt(block, key));
  if (valueAt(block, 'type') !== 'tool_use' || !isString(id) || !isString(name)) return;
  log.call(id, time, name, input);
  if (name === 'Skill') log.use(id, time, 'skill', valueAt(input, 'skill'));
  else if (name === 'Agent' || name === 'Task')
    log.use(id, time, 'subagent', valueAt(input, 'subagent_type') ?? 'general-purpose');
}

function readAnswer(record: JsonObject, time: number, log: EventLog): void {
  const { message } = record;
  const id = valueAt(message, 'id');
  // Claude Code words some errors as answers.
  if (isString(id) && valueAt(message, 'model') !== '<synthetic>') {
    log.request(id, time);
    log.trace(id, time, 'skill', record.attributionSkill);
    log.trace(id, time, 'subagent', record.attributionAgent);
    log.trace(id, time, 'plugin', record.attributionPlugin);
  }
  for (const block of itemsOf(valueAt(message, 'content'))) readCall(block, time, log);
}

function readPrompt({ message, uuid, promptSource, isSidechain }: JsonObject, time: number, log: EventLog): void {
  if (!isString(uuid)) return;
  if (isString(promptSource) && promptSource !== 'system' && !isSidechain) log.question(uuid, time);
  const content = valueAt(message, 'content');
  for (const block of isString(content) ? [{ text: content }] : itemsOf(content)) {
    const [text, callId] = [valueAt(block, 'text'), valueAt(block, 'tool_use_id')];
    if (isString(callId)) log.result(callId, sizeOfValue(valueAt(block, 'content')));
    else if (isString(text) && text.startsWith('<command-')) log.use(uuid, time, 'skill', COMMAND.exec(text)?.[1]);
  }
}

const TRANSCRIPT: LineFormat = {
  treats(head): 'skip' | 'size' | 'read' {
    const bulk = BULK.exec(head);
    return bulk === null ? 'read' : bulk[1] ? 'size' : 'skip';
  },
  size(line, log): void {
    const start = line.indexOf(CONTENT, line.indexOf(CONTENT) + 1);
    const end = line.indexOf(END_OF_MESSAGE, start);
    const id = idAfter(line, CALL_ID);
    if (id === undefined || start === -1 || end === -1) return;
    const hasBlocks = line.toString('latin1', start, start + BLOCKS.length) === BLOCKS;
    log.result(id, hasBlocks ? sizeOfJson(line.subarray(start, end)) : end - start);
  },
  read(line, log): void {
    const record = parseRecord(line);
    const { type, timestamp, cwd } = record;
    if (!isString(timestamp)) return;
    // Later lines follow the shell into other folders.
    if (isString(cwd)) log.folder ??= cwd;
    if (type === 'assistant') readAnswer(record, Date.parse(timestamp), log);
    else if (type === 'user') readPrompt(record, Date.parse(timestamp), log);
  },
};

/** It holds `<folder>/<session>.jsonl`, and subagents' files in the folders below. */
export function transcriptsFolder({ environment, project }: Pick<HistorySearch, 'environment' | 'project'>): string {
  const configDir = environment.variables.CLAUDE_CONFIG_DIR || path.join(environment.home, '.claude');
  return path.resolve(project, configDir, 'projects');
}

export const history: HistoryReader = {
  parts: (search): AsyncIterable<HistoryPart> =>
    transcriptsIn(transcriptsFolder(search), () => TRANSCRIPT, search.warn, true),
  aliases: [...FORMER_NAMES].map(([former, name]) => [name, former]),
  itemKinds: ['skill', 'subagent', 'plugin', 'connector'],
};
