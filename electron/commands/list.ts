import type { Inventory, Server } from '../../shared/inventory.ts';
import type { Environment } from '../environment.ts';
import { loadSnapshot, openContext } from './context.ts';
import type { Options } from './options.ts';
import { EXIT, print, printJson, warn } from './output.ts';
import { problemLines, reportJson, reportLines } from './report.ts';

/** After `--connect`, a server that still shows old figures is one that was passed over for want of trust. */
const afterConnecting = (server: Server): Server =>
  server.state === 'cached' && server.untrusted ? { ...server, state: 'untrusted' } : server;

export async function list(environment: Environment, options: Options): Promise<number> {
  const loaded = (await loadSnapshot(await openContext(environment, options))).inventory;
  const inventory: Inventory = options.connect ? { ...loaded, servers: loaded.servers.map(afterConnecting) } : loaded;
  if (options.json) {
    warn(problemLines(inventory.problems));
    printJson(reportJson(inventory));
  } else print(reportLines(inventory, Date.now()));

  const broken = inventory.problems.some(({ kind }) => kind === 'broken');
  const missed = options.connect && inventory.servers.some(({ starts, state }) => starts && state !== 'connected');
  return broken || missed ? EXIT.unmeasured : EXIT.done;
}
