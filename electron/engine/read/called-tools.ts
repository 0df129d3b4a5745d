import type { Environment } from '../../base/environment.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';
import type { Listing } from '../../mcp/protocol/listing.ts';
import type { Reading } from './engine.ts';
import { usageOf } from './usage-watch.ts';

/** One look at the history serves all the servers of a reading. */
const called = new WeakMap<Reading, Promise<string[]>>();

async function calledNames(environment: Environment, { target }: Reading): Promise<string[]> {
  const { everywhere } = await usageOf(environment, target);
  // A name with a space stands for a call through the gateway.
  return (everywhere?.tools ?? []).map(({ wireName }) => wireName).filter((name) => !name.includes(' '));
}

/** Whether the client has called a tool of this server that the listing lacks, so that it may yet be announced. */
export async function missesCalledTools(
  environment: Environment,
  reading: Reading,
  server: string,
  { tools }: Listing,
): Promise<boolean> {
  const { setup } = reading;
  const names = called.get(reading) ?? calledNames(environment, reading).catch(() => []);
  called.set(reading, names);
  const prefix = prefixesIn(setup)(server);
  const its = (await names).filter((name) => name.startsWith(prefix));
  const listed = new Set(its.length > 0 ? tools.map(({ name }) => setup.wireName({ server, name })) : []);
  return its.some((name) => !listed.has(name));
}
