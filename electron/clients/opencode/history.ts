import path from 'node:path';
import { DAY_MS } from '../../../shared/budget/usage.ts';
import { isString, itemsOf, type JsonObject, valueAt } from '../../base/json.ts';
import { type Database, openDatabase, quoted } from '../kit/history/database.ts';
import { EventLog } from '../kit/history/events.ts';
import type { Extract, HistoryPart, HistoryReader, HistorySearch } from '../kit/history/history.ts';
import { pace } from '../kit/history/pace.ts';
import { entriesIn, parseRecord } from '../kit/history/records.ts';
import { sizeOfValue } from '../kit/history/result-size.ts';
import { sanitise } from '../kit/rules/names.ts';

interface Session {
  id: string;
  parent: string | null;
  directory: string;
  updated: number;
}

/** The tables of one release. Version 2 imports version 1's sessions, and leaves its tables in use. */
interface Layout {
  sessions: string;
  /** The tables that hold a session's records, each with the order in which an index has them. */
  records: [table: string, order: string][];
  read(database: Database, session: Session, log: EventLog): Promise<void>;
}

/** Rows are rewritten while an answer comes in, and only the last few of a session are. */
const OPEN_ROWS = 16;
const ROWS_AT_ONCE = 32;

const RESULT_KEYS = ['output', 'attachments', 'content', 'error'];

const timeAt = (record: unknown, ...keys: string[]): number => Number(valueAt(record, ...keys) ?? Number.NaN);

const SKILL_FOLDER = /^Base directory for this skill: (.+)$/m;

/** A skill's slash command in version 1 leaves only its expansion, which ends with the skill's folder. */
function logExpansion(text: unknown, time: number, log: EventLog): void {
  const folder = isString(text) ? SKILL_FOLDER.exec(text)?.[1] : undefined;
  if (folder) log.use(String(time), time, 'skill', path.join(folder, 'SKILL.md'));
}

/** Forks and imports give messages new ids, and keep their times. */
function logMessage(role: unknown, message: JsonObject, session: Session, log: EventLog): void {
  const time = timeAt(message, 'time', 'created');
  if (role === 'user' && !session.parent) log.question(String(time), time);
  if (role === 'user') logExpansion(message.text, time, log);
  const skills = role === 'skill' ? [message.skill] : itemsOf(message.skills).map((skill) => valueAt(skill, 'id'));
  for (const skill of skills) log.use(String(time), time, 'skill', skill);
  if (role !== 'assistant') return;
  // Subagents that start together can share a millisecond.
  log.request(`${time} ${session.parent ? session.id : ''}`, time);
  // One whose mode is `all` can also lead a session.
  if (message.agent !== log.turn) log.trace(String(time), time, 'subagent', message.agent);
  log.turn = message.agent;
}

function logCall(id: unknown, name: unknown, time: number, state: unknown, log: EventLog): void {
  if (!isString(id) || !isString(name)) return;
  // Some providers number their calls from zero in every answer.
  const [own, input] = [`${id} ${time}`, valueAt(state, 'input')];
  log.call(own, time, name, input);
  if (name === 'skill') log.use(own, time, 'skill', valueAt(input, 'id') ?? valueAt(input, 'name'));
  else if (name === 'task' || name === 'subagent')
    log.use(own, time, 'subagent', valueAt(input, 'subagent_type') ?? valueAt(input, 'agent'));
  const made = name === 'execute' ? itemsOf(valueAt(state, 'metadata', 'toolCalls')) : [];
  const inner = made.flatMap((call, index) => {
    const tool = valueAt(call, 'tool');
    // The catalog's own `search` is listed too, and is no tool.
    if (!isString(tool) || tool === 'search') return [];
    log.call(`${own} ${index}`, time, sanitise(tool), valueAt(call, 'input'));
    return [`${own} ${index}`];
  });
  // Only what a script returns reaches the model, and nothing says which of its calls that came from.
  const size = RESULT_KEYS.reduce((sum, key) => sum + sizeOfValue(valueAt(state, key)), 0);
  for (const call of inner) log.result(call, size / made.length);
  if (inner.length === 0 || inner.length < made.length) log.result(own, size * (1 - inner.length / (made.length || 1)));
}

/** A shell command that a person ran is stored as an answer, though no model gave it. */
const isOwnCommand = (message: JsonObject): boolean =>
  valueAt(message, 'time', 'completed') !== undefined && !message.finish && !message.error;

async function* recordsOf(
  database: Database,
  [label, table]: [label: string, table: string],
  session: Session,
): AsyncGenerator<[string, JsonObject]> {
  const rowids = database.select<[number]>('rowid', `from ${table} where session_id = ${quoted(session.id)}`).flat();
  for (let at = 0; at < rowids.length; at += ROWS_AT_ONCE) {
    await pace();
    const batch = `from ${table} where rowid in (${rowids.slice(at, at + ROWS_AT_ONCE).join()})`;
    for (const [name, data] of database.select<[string, string]>(`${label}, data`, batch))
      yield [name, parseRecord(data)];
  }
}

const VERSION_1: Layout = {
  sessions: 'session',
  records: [
    ['message', 'time_created'],
    ['part', 'rowid'],
  ],
  async read(database, session, log): Promise<void> {
    const prompts = new Map<string, JsonObject>();
    const commands = new Set<string>();
    for await (const [id, message] of recordsOf(database, ['id', 'message'], session)) {
      if (message.role === 'user') prompts.set(id, { time: message.time });
      else if (isOwnCommand(message)) commands.add(id);
      else if (!message.summary) logMessage(message.role, message, session, log);
    }
    for await (const [messageId, part] of recordsOf(database, ['message_id', 'part'], session)) {
      const prompt = prompts.get(messageId);
      if (prompt && !part.synthetic && part.type !== 'compaction')
        logMessage('user', { ...prompt, text: part.text }, session, log);
      if (part.type === 'tool' && !(part.tool === 'bash' && commands.has(messageId)))
        logCall(part.callID, part.tool, timeAt(part, 'state', 'time', 'start'), part.state, log);
    }
  },
};

const VERSION_2: Layout = {
  sessions: 'session_v2',
  records: [['session_message', 'seq']],
  async read(database, session, log): Promise<void> {
    for await (const [type, message] of recordsOf(database, ['type', 'session_message'], session)) {
      const own = isOwnCommand(message);
      if (!own) logMessage(type, message, session, log);
      for (const block of itemsOf(message.content)) {
        const name = valueAt(block, 'name');
        if (valueAt(block, 'type') === 'tool' && !(name === 'bash' && own))
          logCall(valueAt(block, 'id'), name, timeAt(block, 'time', 'created'), valueAt(block, 'state'), log);
      }
    }
  },
};

function signatureOf(database: Database, layout: Layout, session: Session): string {
  const marks = layout.records.flatMap(([table, order]) => {
    const own = `from ${table} where session_id = ${quoted(session.id)}`;
    const last = `select time_updated ${own} order by ${order} desc limit ${OPEN_ROWS}`;
    return database.select(`(select count(*) ${own}), total(time_updated)`, `from (${last})`);
  });
  return [session.updated, session.directory, ...marks].join(' ');
}

function* sessionsIn(database: Database, file: string, since: number): Generator<HistoryPart> {
  const tables = database.select<[string]>('name', "from sqlite_master where type = 'table'").flat();
  const layouts = [VERSION_1, VERSION_2].filter(({ sessions }) => tables.includes(sessions));
  if (tables.length > 0 && layouts.length === 0) throw new Error('it has no table of sessions that Tare knows');
  for (const layout of layouts) {
    // An answer can go on after its session's time was last set.
    const rows = database.select<[string, string | null, string, number | bigint]>(
      'id, parent_id, directory, time_updated',
      `from ${layout.sessions} where time_updated >= ${since - DAY_MS}`,
    );
    for (const [id, parent, directory, updated] of rows) {
      const session: Session = { id, parent, directory, updated: Number(updated) };
      const read = async (): Promise<Extract> => {
        const log = new EventLog();
        log.folder = session.directory;
        await layout.read(database, session, log);
        database.assertSteady();
        return log.extract();
      };
      const signature = signatureOf(database, layout, session);
      yield { file, section: `${layout.sessions} ${session.id}`, signature, changedAt: session.updated + DAY_MS, read };
    }
  }
}

export function databasesOf({ environment, warn }: Pick<HistorySearch, 'environment' | 'warn'>): Set<string> {
  const { variables, home } = environment;
  const folder = path.join(variables.XDG_DATA_HOME || path.join(home, '.local', 'share'), 'opencode');
  const found = entriesIn(folder, warn).flatMap(({ name }) => (/^opencode.*\.db$/.test(name) ? [name] : []));
  const chosen = variables.OPENCODE_DB ? [variables.OPENCODE_DB] : [];
  return new Set([...found, ...chosen].map((name) => path.resolve(folder, name)));
}

export const history: HistoryReader = {
  async *parts(search): AsyncIterable<HistoryPart> {
    for (const file of databasesOf(search)) {
      let database: Database | undefined;
      try {
        database = await openDatabase(file);
        yield* sessionsIn(database, file, search.since);
      } catch (error) {
        search.warn(file, error);
      } finally {
        database?.close();
      }
    }
  },
  aliases: [
    ['shell', 'bash'],
    ['subagent', 'task'],
    ['patch', 'apply_patch'],
    ['opencode_list_mcp_resources', 'list_mcp_resources'],
    ['opencode_read_mcp_resource', 'read_mcp_resource'],
  ],
  itemKinds: ['skill', 'subagent'],
};
