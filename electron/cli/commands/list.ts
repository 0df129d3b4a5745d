import type { Inventory, Server } from '../../../shared/inventory/inventory.ts';
import type { ReportFormat } from '../../../shared/report.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { withLastSession } from '../../engine/read/last-session.ts';
import { loadPriced, openContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { reportLines } from '../lines/report.ts';

/** After `--connect`, a server that still shows old figures is one that was passed over for want of trust. */
const afterConnecting = (server: Server): Server =>
  server.state === 'cached' && server.untrusted ? { ...server, state: 'untrusted' } : server;

export async function list(environment: Environment, options: Options & { format?: ReportFormat }): Promise<number> {
  const format = options.format ?? (options.json ? 'json' : undefined);
  if (options.json && format !== 'json') throw new TareError('usage', `Give either --json or --format ${format}.`);
  const loaded = await withLastSession(await loadPriced(await openContext(environment, options)));
  const inventory: Inventory = options.connect ? { ...loaded, servers: loaded.servers.map(afterConnecting) } : loaded;
  if (format) {
    warn(problemLines(inventory.problems));
    const { exportReport } = await import('../../features/report/export.ts');
    print([exportReport(inventory, format, Date.now()).trimEnd()]);
  } else print(reportLines(inventory, options, Date.now()));

  const broken = inventory.problems.some(({ kind }) => kind === 'broken');
  const missed = options.connect && inventory.servers.some(({ starts, state }) => starts && state !== 'connected');
  return broken || missed ? EXIT.unmeasured : EXIT.done;
}
