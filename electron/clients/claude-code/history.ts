import fs from 'node:fs';
import path from 'node:path';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import type { EventLog } from '../kit/history/events.ts';
import type { HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import { type LineFormat, linePart } from '../kit/history/line-file.ts';
import { pace } from '../kit/history/pace.ts';
import { entriesIn, parseRecord } from '../kit/history/records.ts';
import { FORMER_NAMES } from './builtins.ts';

const PLAIN_FIELDS = String.raw`(?:"\w+":(?:"[^"\\]*"|\w+),)*?`;
const OTHER_TYPE = '"type":"(?!user"|assistant")[^"]*"';
const TOOL_RESULT = String.raw`"message":\{"role":"user","content":\[\{"(?:tool_use_id|type":"tool_result)"`;

/** Nearly all of a transcript's bytes. A line with its keys in another order is parsed, which only takes longer. */
const BULK = new RegExp(String.raw`^\{${PLAIN_FIELDS}(?:${OTHER_TYPE}|"attachment":|${TOOL_RESULT})`);

function readAnswer(message: unknown, time: number, log: EventLog): void {
  const id = valueAt(message, 'id');
  // Claude Code words some errors as answers.
  if (isString(id) && valueAt(message, 'model') !== '<synthetic>') log.request(id, time);
  for (const block of itemsOf(valueAt(message, 'content'))) {
    const [callId, name] = [valueAt(block, 'id'), valueAt(block, 'name')];
    if (valueAt(block, 'type') === 'tool_use' && isString(callId) && isString(name))
      log.call(callId, time, name, valueAt(block, 'input'));
  }
}

const TRANSCRIPT: LineFormat = {
  skips: (head) => BULK.test(head),
  read(line, log): void {
    const { type, timestamp, cwd, message, uuid, promptSource, isSidechain } = parseRecord(line);
    if (!isString(timestamp)) return;
    // Later lines follow the shell into other folders.
    if (isString(cwd)) log.folder ??= cwd;
    const typed = isString(promptSource) && promptSource !== 'system' && !isSidechain;
    if (type === 'assistant') readAnswer(message, Date.parse(timestamp), log);
    else if (type === 'user' && typed && isString(uuid)) log.question(uuid, Date.parse(timestamp));
  },
};

/** `<folder>/<session>.jsonl`, and subagents' files in the folders below. */
async function* transcriptsIn(folder: string, warn: HistorySearch['warn'], top = false): AsyncGenerator<HistoryPart> {
  await pace();
  for (const entry of entriesIn(folder, warn)) {
    const file = path.join(folder, entry.name);
    // A project's folder may be a link. Following deeper ones could go round in circles.
    if (entry.isDirectory() || (top && entry.isSymbolicLink())) yield* transcriptsIn(file, warn);
    else if (entry.name.endsWith('.jsonl')) {
      try {
        const stats = fs.statSync(file);
        if (stats.isFile()) yield linePart(file, stats, TRANSCRIPT);
      } catch (error) {
        warn(file, error);
      }
    }
  }
}

export const history: HistoryReader = {
  parts({ environment, project, warn }): AsyncIterable<HistoryPart> {
    const configDir = environment.variables.CLAUDE_CONFIG_DIR || path.join(environment.home, '.claude');
    return transcriptsIn(path.resolve(project, configDir, 'projects'), warn, true);
  },
  aliases: [...FORMER_NAMES].map(([former, name]) => [name, former]),
};
