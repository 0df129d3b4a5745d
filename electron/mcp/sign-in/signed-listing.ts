import { messageOf, TareError } from '../../base/errors.ts';
import { patienceOf } from '../attempt.ts';
import { type ConnectOptions, listServer } from '../connect.ts';
import { networkOf, plainReach } from '../network/reach.ts';
import type { ConnectResult, RemoteLaunch } from '../protocol/listing.ts';
import { abortable } from './abortable.ts';
import { type Grant, idOf, secretsOfGrant } from './grant.ts';
import { isDue, renew } from './renewal.ts';
import type { Vault } from './vault.ts';

const ENDED = 'Its sign-in has run out, or was revoked. Sign in again.';
const REFUSED = 'It refused the sign-in that Tare has. Sign in again, with an account that may use it.';

/** Lists a server with its kept token, renewed at most once. Never rejects, and never involves the browser. */
export async function listSignedIn(
  launch: RemoteLaunch,
  options: ConnectOptions,
  vault: Vault,
  explain: (problem: string) => void,
): Promise<ConnectResult> {
  const { signal, environment, reach = plainReach(environment) } = options;
  const id = idOf(launch.url);
  const used: Grant[] = [];
  const listWith = async (grant: Grant): Promise<ConnectResult> => {
    used.push(grant);
    const headers = { ...launch.headers, Authorization: `Bearer ${grant.accessToken}` };
    return listServer({ ...launch, headers }, { ...options, tokens: used.flatMap(secretsOfGrant) });
  };
  const needsSignIn = (problem: string): ConnectResult => {
    explain(problem);
    return { outcome: 'needs-sign-in' };
  };

  try {
    const reading = vault.alone(id, () => vault.readById(id));
    const kept = await abortable(reading, signal);
    if (!kept) return needsSignIn(ENDED);
    const first = isDue(kept) ? null : await listWith(kept);
    if (first && first.outcome !== 'needs-sign-in') return first;
    options.onProgress('renewing the sign-in');
    const network = networkOf(reach, environment, options.root);
    const fresh = await abortable(renew(vault, kept, network, patienceOf(options)), signal);
    if (!fresh) return needsSignIn(ENDED);
    const second = await listWith(fresh);
    return second.outcome === 'needs-sign-in' ? needsSignIn(REFUSED) : second;
  } catch (error) {
    if (signal.aborted) return { outcome: 'cancelled' };
    // What is kept cannot be opened, which a new sign-in may get round.
    if (error instanceof TareError) return needsSignIn(error.message);
    return { outcome: 'failed', failure: { code: 'sign-in', message: messageOf(error), stderr: [] } };
  }
}
