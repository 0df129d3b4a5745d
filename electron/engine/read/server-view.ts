import type { Elsewhere, Server, ServerState, SignIn } from '../../../shared/inventory/inventory.ts';
import { capField } from '../../../shared/inventory/result-cap.ts';
import type { SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import { type Mask, maskOfValues } from '../../base/secrets.ts';
import type { ServerEntry } from '../../clients/kit/client.ts';
import type { Attempt } from '../../mcp/pool.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { Launch, Listing } from '../../mcp/protocol/listing.ts';
import { whyNoSignIn } from '../../mcp/sign-in/grant.ts';
import type { ServerSnapshot } from '../stores/team-file.ts';

/** What Tare knows of a server beyond its entry. */
export interface ServerFacts {
  listing: Listing | undefined;
  elsewhere?: Elsewhere;
  attempt: Attempt | undefined;
  signIn: SignIn | null;
  /** Null once it may start. */
  awaitedTrust: string | null;
  /** The listing before the last, where they differ. */
  previous?: Listing;
  /** Where `listing` is made up from the project's snapshot. */
  standIn?: ServerSnapshot;
}

function commandOf(launch: Launch): string {
  if (launch.transport !== 'stdio') return launch.url;
  return [launch.command, ...launch.args]
    .map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
    .join(' ');
}

function stateOf(entry: ServerEntry, { listing, elsewhere, attempt, awaitedTrust }: ServerFacts): ServerState {
  if (attempt?.outcome === 'connecting') return 'connecting';
  if (!entry.starts) return 'off';
  if (attempt?.outcome === 'listed') return elsewhere ? 'cached' : 'connected';
  if (attempt) return attempt.outcome;
  if (listing) return 'cached';
  return awaitedTrust ? 'untrusted' : 'not-connected';
}

function maskedSignIn({ waiting, problem, ...kept }: SignIn, entry: ServerEntry, mask: Mask): SignIn {
  // The broader mask would take the address's random parts for secrets, and break it.
  const address = waiting?.address && maskOfValues(secretsIn(entry))(waiting.address);
  return { ...kept, waiting: waiting && { ...waiting, address: address ?? null }, problem: problem && mask(problem) };
}

const slimOf = ({ mode, groups, descriptions, unwrapped, maxResult }: SlimSettings): SlimSettings => ({
  mode,
  groups,
  descriptions,
  unwrapped,
  ...capField(maxResult),
});

export function serverView(
  entry: ServerEntry,
  facts: ServerFacts,
  mask: Mask,
): Omit<Server, 'newTools' | 'arrived' | 'update' | 'isEditable'> {
  const { name, source, shadows, launch, offBy, starts, fromProject } = entry;
  const { listing, attempt, awaitedTrust } = facts;
  const noSignIn = attempt?.outcome === 'needs-sign-in' ? whyNoSignIn(launch) : null;
  const failure = attempt?.outcome === 'failed' ? attempt.failure : null;
  return {
    name,
    state: stateOf(entry, facts),
    enabled: offBy === null,
    starts,
    offBy: offBy && { file: offBy.file, scope: offBy.scope, text: mask(offBy.text) },
    source,
    shadows,
    transport: launch.transport === 'auto' ? 'http' : launch.transport,
    command: mask(commandOf(launch)),
    untrusted: awaitedTrust === null ? null : { fingerprint: awaitedTrust, details: (fromProject ?? []).map(mask) },
    signIn: facts.signIn && maskedSignIn(facts.signIn, entry, mask),
    measuredAt: listing?.measuredAt ?? null,
    ...(entry.gateway && { slim: slimOf(entry.gateway.settings) }),
    elsewhere: facts.elsewhere,
    fromSnapshot: facts.standIn !== undefined,
    progress: attempt?.outcome === 'connecting' ? attempt.progress : null,
    error: failure && { code: failure.code, message: mask(failure.message), stderr: failure.stderr.map(mask) },
    warnings: [...entry.warnings, ...(noSignIn ? [noSignIn] : []), ...(listing?.warnings ?? [])].map(mask),
  };
}
