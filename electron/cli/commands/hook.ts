import { guardChange } from '../../../shared/changes/guard.ts';
import { type GuardMode, whyNoGuard } from '../../../shared/inventory/guard.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import { startGuarding } from '../../features/budget/guard.ts';
import { loadPriced, openRowlessContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson } from '../common/output.ts';
import { writeChanges } from './write.ts';

const STATES: Record<GuardMode, string> = {
  off: 'is not installed. Install it with: tare hook install',
  on: 'is installed.',
  refreshing: 'is installed, and refreshes stale figures.',
};

function stateLines(inventory: Inventory): string[] {
  const { guard, client } = inventory;
  if (!guard) return [whyNoGuard(inventory)];
  const { mode, silencedBy, lacksLauncher } = guard;
  const silence = silencedBy ? [`${silencedBy.text} in ${silencedBy.file} keeps it from running.`] : [];
  const missing = lacksLauncher ? ['The launcher that it starts is missing. Mend that with: tare hook install'] : [];
  return [`The start-up hook for ${client.title} ${STATES[mode]}`, ...silence, ...missing];
}

export async function hook(
  environment: Environment,
  options: Options & { refresh?: boolean },
  verb: string | undefined,
  [extra]: string[],
): Promise<number> {
  if (extra !== undefined) throw new TareError('usage', `"${extra}" is a word too many. Name a client with --client.`);
  if (verb !== undefined && verb !== 'install' && verb !== 'remove')
    throw unknownName('action', verb, ['install', 'remove']);
  if ((options.scope ?? 'user') !== 'user')
    throw new TareError('usage', 'The hook is your own, and holds in all your projects. Leave out --scope.');
  const context = await openRowlessContext(environment, { ...options, scope: 'user' });
  const priced = await loadPriced(context);
  const [{ inventory }, { engine, target }] = [priced, context];
  if (verb === undefined) {
    if (options.json) printJson({ client: target.client.id, hook: inventory.guard ?? null });
    else print(stateLines(inventory));
    return EXIT.done;
  }
  const refreshes = options.refresh ?? inventory.guard?.mode === 'refreshing';
  const changes = [guardChange(verb === 'remove' ? 'off' : refreshes ? 'refreshing' : 'on')];
  const status = await writeChanges(context, priced, changes, {});
  if (status === EXIT.done && !options.dryRun) await startGuarding(engine, priced, changes);
  return status;
}
