import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { loadPriced, openRowlessContext } from '../common/context.ts';
import { serverNamed } from '../common/names.ts';
import type { Options } from '../common/options.ts';
import { writeChanges } from './write.ts';

export async function newTools(
  environment: Environment,
  options: Options & ConsentOptions,
  [position, server = '']: string[],
): Promise<number> {
  if (position !== 'on' && position !== 'off') throw new TareError('usage', 'Say on or off: tare new-tools off SERVER');
  const context = await openRowlessContext(environment, options);
  const priced = await loadPriced(context, [server]);
  const { name } = serverNamed(priced.inventory, server);
  return writeChanges(context, priced, [{ kind: 'new-tools', name, enabled: position === 'on' }], options);
}
