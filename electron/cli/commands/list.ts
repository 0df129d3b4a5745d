import type { Inventory, Server } from '../../../shared/inventory/inventory.ts';
import type { ReportFormat } from '../../../shared/report.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { laterTokens } from '../../engine/read/item-texts.ts';
import { withLastSession } from '../../engine/read/last-session.ts';
import { toolUseIn } from '../../engine/read/tool-use.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { loadPriced, openContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { reportLines, shortReportLines } from '../lines/report.ts';

/** After `--connect`, a server that still shows old figures is one that was passed over for want of trust. */
const afterConnecting = (server: Server): Server =>
  server.state === 'cached' && server.untrusted ? { ...server, state: 'untrusted' } : server;

export async function list(
  environment: Environment,
  options: Options & { format?: ReportFormat; all?: boolean },
): Promise<number> {
  const format = options.format ?? (options.json ? 'json' : undefined);
  if (options.json && format !== 'json') throw new TareError('usage', `Give either --json or --format ${format}.`);
  const context = await openContext(environment, options);
  const [{ engine, target }, priced] = [context, await loadPriced(context)];
  const loaded = await withLastSession(priced);
  const inventory: Inventory = options.connect ? { ...loaded, servers: loaded.servers.map(afterConnecting) } : loaded;
  if (format) {
    warn(problemLines(inventory.problems));
    const { exportReport } = await import('../../features/report/export.ts');
    const later = format === 'json' ? await laterTokens(engine, priced) : undefined;
    print([exportReport(inventory, format, Date.now(), later).trimEnd()]);
  } else {
    const { here: usage, warnings } = toolUseIn(await usageOf(engine.environment, target), priced);
    const extras = { usage, later: await laterTokens(engine, priced), now: Date.now() };
    warn(warnings);
    print((options.all || !process.stdout.isTTY ? reportLines : shortReportLines)(inventory, options, extras));
  }

  const broken = inventory.problems.some(({ kind }) => kind === 'broken');
  const missed = options.connect && inventory.servers.some(({ starts, state }) => starts && state !== 'connected');
  return broken || missed ? EXIT.unmeasured : EXIT.done;
}
