// Each client as it is on a new machine, with one server and nothing else.
import path from 'node:path';
import type { Environment } from '../../base/environment.ts';
import { isObject, parsed } from '../../base/json.ts';
import { CLIENTS } from '../../clients/index.ts';
import { siteIn } from '../../clients/kit/config/starting.ts';
import type { Reading } from '../../engine/read/engine.ts';
import { type Target, type TargetChoices, targetOf } from '../../engine/read/target.ts';
import { ConfigFiles, realPathOf } from '../../files/config-files.ts';
import type { StdioLaunch } from '../../mcp/protocol/listing.ts';

export interface BlankClients {
  /** Every line of releases of each client that Tare can run. The gates go by what the server lists for these. */
  known: Reading[];
  /** The same, or the one that `--client` names. */
  shown: Reading[];
}

/** Its folders are not there, so nothing that Verify has learnt on this machine counts either. */
function blankMachine({ dataDir, platform }: Environment): Environment {
  const root = path.join(dataDir, 'blank-machine');
  const [home, systemDir] = [path.join(root, 'home'), path.join(root, 'system')];
  return { home, cwd: path.join(home, 'project'), variables: {}, platform, systemDir, dataDir: root };
}

/** The demo's config may choose a model, and a new machine has chosen none. */
function withoutModel(text: string): string {
  const config = parsed(text);
  return isObject(config) ? JSON.stringify({ ...config, model: undefined }) : text;
}

async function readBlank(environment: Environment, target: Target, server: string): Promise<Reading> {
  // It is never started: the listing comes from the real command or URL.
  const launch: StdioLaunch = { transport: 'stdio', command: 'server', args: [], env: {}, cwd: target.project };
  const { file, text } = target.client.demoConfig(environment, [[server, launch]]);
  const files = new ConfigFiles().again([{ realPath: realPathOf(file), text: withoutModel(text) }], () => false);
  const site = { ...siteIn(environment, target.project, files), session: target.session, scopes: ['user'] as const };
  const reader = await target.client.reader();
  const readAt: Reading['readAt'] = (other) => reader(other, target.version);
  // Skills and the like are the same with the server and without.
  return { target, site, readAt, setup: { ...readAt(site), items: [] } };
}

/** `server` is the name of its entry, which most clients put before each tool's. */
export async function blankClients(own: Environment, server: string, choices: TargetChoices): Promise<BlankClients> {
  const environment = blankMachine(own);
  const { client: named, counter, session } = choices;
  const read = (id: string, picks: TargetChoices): Promise<Reading> =>
    readBlank(environment, targetOf(environment, environment.cwd, id, { ...picks, startsNothing: true }), server);
  const known = await Promise.all(
    CLIENTS.filter(({ command }) => command !== null).flatMap(({ id, versions }) =>
      versions.map(({ version }) => read(id, { counter, session, clientVersion: version })),
    ),
  );
  return { known, shown: named === undefined ? known : [await read(named, choices)] };
}
