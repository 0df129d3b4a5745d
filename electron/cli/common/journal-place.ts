import path from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { unknownName } from '../../base/nearest.ts';
import { CLIENT_IDS, findClient } from '../../clients/index.ts';
import type { Place } from '../../engine/write/history.ts';
import { realPathOf } from '../../files/config-files.ts';
import type { Options } from './options.ts';

/** Only what was named narrows the journal. The folder may be gone, and its changes are still listed. */
export function placeOf({ cwd }: Environment, { client, project, demo }: Options): Place {
  if (client !== undefined && !findClient(client)) throw unknownName('client', client, CLIENT_IDS);
  return { client, project: project === undefined || demo ? undefined : realPathOf(path.resolve(cwd, project)) };
}
