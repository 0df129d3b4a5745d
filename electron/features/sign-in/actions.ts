// Signing in and out by a server's name, as the window and the command line both do it.

import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import type { Engine, Reading } from '../../engine/read/engine.ts';
import { listingKey } from '../../mcp/cache.ts';
import type { Network } from '../../mcp/network/network.ts';
import { networkOf, plainReach } from '../../mcp/network/reach.ts';
import type { Launch, RemoteLaunch } from '../../mcp/protocol/listing.ts';
import { idOf, takesSignIn, whyNoSignIn } from '../../mcp/sign-in/grant.ts';
import type { SignInOptions } from '../../mcp/sign-in/sign-ins.ts';

const cannot = (name: string, launch: Launch): TareError =>
  new TareError('refused', `${name} has no sign-in. ${whyNoSignIn(launch)}`);

function entryNamed({ setup }: Reading, name: string): ServerEntry {
  const entry = setup.servers.find((server) => server.name === name);
  if (entry) return entry;
  throw unknownName(
    'server',
    name,
    setup.servers.map((server) => server.name),
  );
}

/** Tokens can outlast an edit that turns sign-in off, so any remote entry will do. */
function remoteNamed(reading: Reading, name: string): RemoteLaunch {
  const { launch } = entryNamed(reading, name);
  if (launch.transport === 'stdio') throw cannot(name, launch);
  return launch;
}

/** Signs in, then connects. False if it was cancelled or failed, and then the server's view says why. */
export async function signIn(
  engine: Engine,
  reading: Reading,
  name: string,
  options: SignInOptions & { trustAll?: boolean } = {},
): Promise<boolean> {
  const entry = entryNamed(reading, name);
  const { launch } = entry;
  const { trustAll } = options;
  if (!takesSignIn(launch)) throw cannot(name, launch);
  if (!trustAll && engine.awaitedTrust(reading.target, entry, engine.trust.read())) {
    const message = `${name} comes from this project (${entry.source.file}), which then decides where you sign in. Trust it first.`;
    throw new TareError('refused', message);
  }
  const connect = (): Promise<void> => engine.connect(reading, { servers: [name], trustAll });
  // Another Tare may have signed in since this one last tried.
  if (engine.signIns.stateOf(launch)?.keptIn && !options.scope) {
    await connect();
    if (engine.attemptOf(reading.setup, launch)?.outcome === 'listed') return true;
  }
  const { target, setup } = reading;
  const label = {
    server: name,
    host: URL.canParse(launch.url) ? new URL(launch.url).host : '',
    client: target.client.id,
    project: entry.source.scope === 'project' || entry.source.scope === 'local' ? target.project : null,
    listing: listingKey(launch, setup.handshake),
  };
  if (!(await engine.signIns.signIn(launch, { reach: entry.reach, root: target.project, label }, options)))
    return false;
  await connect();
  return true;
}

type SignedOut = { revoked: boolean } | null;

/** Tokens take the client's way to the authorization server, in which an untrusted project has no say. */
function networkFor(engine: Engine, { target, setup }: Reading, entry?: ServerEntry): Network {
  const isTrusted = entry && !engine.awaitedTrust(target, entry, engine.trust.read());
  const { reach = plainReach(engine.environment) } = entry ?? setup.servers[0] ?? {};
  const own = { ...reach, ofProject: undefined, gatewayEnv: undefined };
  return networkOf(isTrusted ? reach : own, engine.environment, target.project);
}

/** What the server listed for that account goes too. */
export async function signOut(engine: Engine, reading: Reading, name: string): Promise<SignedOut> {
  const launch = remoteNamed(reading, name);
  await engine.cancel(reading.setup, [name]);
  const outcome = await engine.signIns.signOut(
    idOf(launch.url),
    networkFor(engine, reading, entryNamed(reading, name)),
  );
  if (outcome) engine.forgetListing(listingKey(launch, reading.setup.handshake));
  return outcome;
}

/** By its id, for a sign-in that no entry here names. */
export async function signOutOther(engine: Engine, reading: Reading, id: string): Promise<SignedOut> {
  const other = engine.signIns.all().find((one) => one.id === id);
  if (!other) return null;
  const outcome = await engine.signIns.signOut(id, networkFor(engine, reading));
  if (other.label && /^\w+$/.test(other.label.listing)) engine.forgetListing(other.label.listing);
  return outcome;
}

export async function keepInFile(engine: Engine, reading: Reading, name: string): Promise<void> {
  await engine.signIns.keepInFile(remoteNamed(reading, name));
  // Its gateway can get at the tokens from now on.
  if (entryNamed(reading, name).gateway) await engine.connect(reading, { servers: [name] });
}
