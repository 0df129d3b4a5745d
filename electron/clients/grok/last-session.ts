// A session's own files count by the turn. Only the log, which all sessions share, has each request.
import fs from 'node:fs';
import path from 'node:path';
import querystring from 'node:querystring';
import { valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { namesIn, newestOf, type Opening, openingOf, unlessUnreadable } from '../kit/history/opening.ts';
import { parseRecord } from '../kit/history/records.ts';
import { locate } from './locations.ts';

const MOST_OPENED = 20;
const LONGEST_LOG = 2 ** 25;
const ANSWERED = 'shell.turn.inference_done';

const timeOf = (line = ''): number => Date.parse(String(parseRecord(line).ts));

function openingIn(file: string, log: readonly string[]): Opening | undefined {
  const summary = parseRecord(fs.readFileSync(file, 'utf8'));
  const id = String(valueAt(summary, 'info', 'id'));
  // A log that was cut after the session began may have lost its first request.
  const isLogged = timeOf(log.find(timeOf)) <= Date.parse(String(summary.created_at));
  if (!isLogged || summary.parent_session_id || /^subagent|fork/.test(String(summary.session_kind))) return undefined;
  const line = log.find((entry) => entry.includes(id) && entry.includes(ANSWERED));
  return openingOf(timeOf(line), summary.current_model_id, valueAt(parseRecord(line ?? ''), 'ctx', 'prompt_tokens'));
}

export function lastSession(site: Site): Opening | undefined {
  const { home } = locate(site);
  const [sessions, file] = [
    path.join(home, 'sessions', encodeURIComponent(site.project)),
    path.join(home, 'logs', 'unified.jsonl'),
  ];
  const summaries = namesIn(sessions).map((name) => path.join(sessions, name, 'summary.json'));
  const isWanted = (): boolean => summaries.length > 0 && fs.statSync(file).size <= LONGEST_LOG;
  const log = unlessUnreadable(() => isWanted() && fs.readFileSync(file, 'utf8').split('\n'));
  return log ? newestOf(summaries, MOST_OPENED, (summary) => openingIn(summary, log)) : undefined;
}

export const sessionFolders = (site: Site): string[] =>
  namesIn(path.join(locate(site).home, 'sessions')).map((name) => querystring.unescape(name));
