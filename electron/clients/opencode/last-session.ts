import { valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import { isProjectFolder } from '../kit/config/folders.ts';
import { type Database, openDatabase, quoted } from '../kit/history/database.ts';
import { type Opening, openingOf, unlessUnreadable } from '../kit/history/opening.ts';
import { parseRecord } from '../kit/history/records.ts';
import { databasesOf } from './history.ts';

const MOST_SESSIONS = 20;
/** The first answer is among these. */
const FIRST_ROWS = 16;

const LAYOUTS = [
  { sessions: 'session', messages: 'message', order: 'time_created' },
  { sessions: 'session_v2', messages: 'session_message', order: 'seq' },
];

type Layout = (typeof LAYOUTS)[number];

function openingIn(row: string): Opening | undefined {
  const message = parseRecord(row);
  const field = (...path: string[]): unknown => valueAt(message, ...path);
  const counts = [field('tokens', 'input'), field('tokens', 'cache', 'read'), field('tokens', 'cache', 'write')];
  return openingOf(Number(field('time', 'created')), field('modelID') ?? field('model', 'id'), ...counts);
}

function openingsIn(database: Database, { sessions, messages, order }: Layout, site: Site): Opening[] {
  return database
    .select<[string, string]>(
      'id, directory',
      `from (select * from ${sessions} where parent_id is null order by time_created desc)`,
    )
    .filter(([, directory]) => isProjectFolder(site, directory))
    .slice(0, MOST_SESSIONS)
    .flatMap(([id]) => {
      const first = `select data from ${messages} where session_id = ${quoted(id)} order by ${order} limit ${FIRST_ROWS}`;
      return database.select<[string]>('data', `from (${first})`).flat().map(openingIn).find(Boolean) ?? [];
    });
}

/** What `read` finds in each layout of each database. */
async function everywhere<Found>(site: Site, read: (database: Database, layout: Layout) => Found[]): Promise<Found[]> {
  const found: Found[] = [];
  for (const file of databasesOf({ ...site, warn: () => {} })) {
    const database = await openDatabase(file).catch(() => undefined);
    if (!database) continue;
    for (const layout of LAYOUTS) found.push(...(unlessUnreadable(() => read(database, layout)) ?? []));
    database.close();
  }
  return found;
}

/** A fork's first request keeps its old time, and so loses to any newer one. */
export async function lastSession(site: Site): Promise<Opening | undefined> {
  const found = await everywhere(site, (database, layout) => openingsIn(database, layout, site));
  return found.sort((one, other) => other.at - one.at)[0];
}

export const sessionFolders = (site: Site): Promise<string[]> =>
  everywhere(site, (database, { sessions }) =>
    database.select<[string]>('directory', `from (select distinct directory from ${sessions})`).flat(),
  );
