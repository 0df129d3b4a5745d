import type { Environment } from '../environment.ts';
import { TareError } from '../errors.ts';
import type { ConsentOptions } from './consents.ts';
import { loadSnapshot, openRowlessContext } from './context.ts';
import { serverNamed } from './names.ts';
import type { Options } from './options.ts';
import { writeChanges } from './write.ts';

export async function newTools(
  environment: Environment,
  [position, server = '']: string[],
  options: Options & ConsentOptions,
): Promise<number> {
  if (position !== 'on' && position !== 'off') throw new TareError('usage', 'Say on or off: tare new-tools off SERVER');
  const context = await openRowlessContext(environment, options);
  const snapshot = await loadSnapshot(context, [server]);
  const { name } = serverNamed(snapshot.inventory, server);
  return writeChanges(context, snapshot, [{ kind: 'new-tools', name, enabled: position === 'on' }], options);
}
