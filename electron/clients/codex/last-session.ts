import { DAY_MS, USAGE_DAYS } from '../../../shared/budget/usage.ts';
import { valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { isProjectFolder } from '../kit/config/folders.ts';
import { headLines, newestOf, type Opening, openingOf } from '../kit/history/opening.ts';
import { parseRecord } from '../kit/history/records.ts';
import { history } from './history.ts';

/** The threads of all projects lie together. */
const MOST_OPENED = 500;

function openingIn(file: string, site: Site): Opening | undefined {
  let model: unknown;
  for (const line of headLines(file)) {
    const { type, timestamp, payload } = parseRecord(line.toString());
    const field = (...path: string[]): unknown => valueAt(payload, ...path);
    // A fork or a subagent starts with a conversation behind it.
    const isDerived = field('forked_from_id') ?? field('source', 'subagent');
    if (type === 'session_meta' && (isDerived || !isProjectFolder(site, field('cwd')))) return undefined;
    if (type === 'turn_context') model = field('model');
    if (type === 'token_usage_record')
      return openingOf(Date.parse(String(timestamp)), field('model') ?? model, field('usage', 'input_tokens'));
  }
  return undefined;
}

export async function lastSession(site: Site): Promise<Opening | undefined> {
  const files: string[] = [];
  for await (const { file } of history.parts({ ...site, since: Date.now() - USAGE_DAYS * DAY_MS, warn: () => {} }))
    if (file.endsWith('.jsonl')) files.push(file);
  return newestOf(files, MOST_OPENED, (file) => openingIn(file, site));
}
