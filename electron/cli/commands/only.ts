import type { Change } from '../../../shared/changes/change.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { loadPriced, openContext } from '../common/context.ts';
import { serverNamed, toolsNamed } from '../common/names.ts';
import type { Options } from '../common/options.ts';
import { warn } from '../common/output.ts';
import { toolChange } from './switch.ts';
import { writeChanges } from './write.ts';

export type OnlyOptions = Options & ConsentOptions & { readOnly?: boolean };

export async function only(
  environment: Environment,
  options: OnlyOptions,
  [serverName = '', ...names]: string[],
): Promise<number> {
  if (names.length === 0 && !options.readOnly) {
    throw new TareError('usage', 'Name the tools to keep, or give --read-only. See: tare only --help');
  }
  const context = await openContext(environment, options);
  const priced = await loadPriced(context, [serverName]);
  const { inventory } = priced;
  const server = serverNamed(inventory, serverName);
  if (server.measuredAt === null || server.elsewhere?.doubt === 'differs') {
    const next = server.error?.message ?? `Add --connect${server.untrusted ? ' --trust' : ''} to list them.`;
    throw new TareError(
      'unmeasured',
      `The tools of ${server.name} are not known, so the others cannot be named. ${next}`,
    );
  }

  const tools = inventory.tools.filter((tool) => tool.server === server.name);
  const reading = options.readOnly ? tools.filter((tool) => tool.reading) : [];
  const kept = new Set([...reading, ...toolsNamed(inventory, server, names)].map(({ name }) => name));
  const guessed = reading.filter((tool) => tool.guessed).map(({ name }) => name);
  if (guessed.length > 0) warn([`Guessed from their names to only read: ${formatList(guessed, guessed.length)}.`]);
  const changes: Change[] = [
    ...(server.starts ? [] : [{ kind: 'server', name: server.name, enabled: true } as const]),
    ...tools
      .filter((tool) => !kept.has(tool.name) || !tool.enabled)
      .map((tool) => toolChange(tool, kept.has(tool.name))),
  ];
  return writeChanges(context, priced, changes, options);
}
