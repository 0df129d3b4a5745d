import { copyOf, likelyScope, scopesFor } from '../../../shared/changes/entry.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { chooseTarget } from '../../engine/read/choose-target.ts';
import { settleTrust } from '../common/connecting.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { failForClient, loadPriced, openRowlessContext } from '../common/context.ts';
import { serverNamed } from '../common/names.ts';
import type { Options } from '../common/options.ts';
import { writeChanges } from './write.ts';

/** From `--client` to `--to`, with each server's switches. */
export async function copy(
  environment: Environment,
  options: Options & ConsentOptions & { to: string },
  names: string[],
): Promise<number> {
  const context = await openRowlessContext(environment, options);
  const { engine, target: from } = context;
  const target =
    chooseTarget(engine, { project: from.project, flags: { client: options.to } }) ??
    failForClient(engine, from.project);
  if (target.client === from.client)
    throw new TareError('usage', `${from.client.title} is also the client to copy from. Name that one with --client.`);
  const { inventory } = await loadPriced(context, names);
  const servers = [...new Set(names)].map((name) => serverNamed(inventory, name));
  await settleTrust(
    context,
    servers.filter(({ source }) => source.scope === 'project'),
  );

  const destination = await engine.load({ ...target, rowless: true });
  const offered = destination.inventory.scopes.map(({ scope }) => scope);
  const changes = servers.map((server) =>
    copyOf(inventory, server, options.scope ?? likelyScope(server, scopesFor(server, offered)) ?? 'project'),
  );
  const scope = options.scope ?? changes[0]?.scope;
  return writeChanges(
    { ...context, target: destination.target, options: { ...options, scope } },
    destination,
    changes,
    options,
    { from: from.client.id },
  );
}
