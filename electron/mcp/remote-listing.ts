import { attempt, causeOfBoth, inherited, type Progress, type Run, wantsModern } from './attempt.ts';
import type { Channel, Fail } from './channels/channel.ts';
import { helperFailure, withHelpersHeaders } from './channels/headers-helper.ts';
import { openSse, openStreamable } from './channels/http-channel.ts';
import { openSocket } from './channels/socket-channel.ts';
import { SSE_ONLY_STATUSES, withoutUserInfo, withQuery } from './network/http-failures.ts';
import type { Network } from './network/network.ts';
import { networkOf, withheldFromGateway } from './network/reach.ts';
import { overSocket } from './network/sockets.ts';
import { ConnectFailure } from './protocol/failures.ts';
import { secretsOf } from './protocol/launch-secrets.ts';
import type { Listing, RemoteLaunch } from './protocol/listing.ts';
import type { Greet } from './session.ts';

/** From this length a helper's value is taken for a credential, whatever its header's name. */
const CREDENTIAL_LENGTH = 20;

const isTurnedDown = (error: unknown, { stage }: Progress): boolean =>
  stage === 'connecting' && error instanceof ConnectFailure && SSE_ONLY_STATUSES.includes(error.httpStatus);

async function listAt(launch: RemoteLaunch, network: Network, run: Run): Promise<Listing> {
  const { progress, stopped } = run;
  const over = (open: (fail: Fail) => Channel, greet?: Greet): Promise<Listing> => attempt(open, greet, run);
  if (launch.transport === 'ws') return over((fail) => openSocket(launch, network, fail));
  if (launch.transport === 'sse') return over((fail) => openSse(launch, network, fail));

  try {
    return await over((fail) => openStreamable(launch, network, fail));
  } catch (first) {
    if (wantsModern(first, progress)) {
      const { discover, openStateless } = await Promise.race([stopped, import('./modern.ts')]);
      const withHeaders = (fail: Fail, headers: Record<string, string>): Channel =>
        openStreamable({ ...launch, headers: { ...launch.headers, ...headers } }, network, fail);
      return over((fail) => openStateless(withHeaders, fail), discover).catch((second) =>
        Promise.reject(causeOfBoth(first, second, progress)),
      );
    }
    if (launch.transport === 'http' || !isTurnedDown(first, progress)) throw first;
    // Where SSE is turned down as well, the first answer is the one that says why.
    return over((fail) => openSse(launch, network, fail)).catch((second) =>
      Promise.reject(isTurnedDown(second, progress) ? first : second),
    );
  }
}

export async function listRemote(written: RemoteLaunch, run: Run): Promise<Listing> {
  const { progress, stopped, reach } = run;
  const helped = await Promise.race([stopped, withHelpersHeaders(written, inherited(run), run.ended)]);
  const { launch: plain, network } = overSocket(helped.launch, networkOf(reach, run.environment, run.root));
  const launch = withoutUserInfo(plain, network);

  const printed = Object.values(helped.printed).flatMap((value) => [value, value.replace(/^\w+ /, '')]);
  const known = secretsOf(written);
  progress.hiddenInErrors.push(...printed);
  progress.hidden.push(
    ...secretsOf(launch).filter((secret) => !known.includes(secret)),
    ...printed.filter((value) => value.length >= CREDENTIAL_LENGTH),
  );
  if (helped.failure) progress.warnings.push(helped.failure.message);

  try {
    const query = reach.queryFor?.(new URL(launch.url));
    if (!query) return await listAt(launch, network, run);
    return await listAt({ ...withQuery(launch, query), transport: 'http' }, network, run).catch((error) =>
      isTurnedDown(error, progress) ? listAt(launch, network, run) : Promise.reject(error),
    );
  } catch (error) {
    if (!(error instanceof ConnectFailure)) throw error;
    const lacking = reach.gatewayEnv ? withheldFromGateway(reach).filter((name) => !network.variables[name]) : [];
    if (error.code === 'unreachable' && lacking.length > 0) {
      const cause = `The client keeps ${lacking.join(', ')} from the gateway. Switch Slim off and on again to pass that on.`;
      throw new ConnectFailure(error.code, `${error.message} ${cause}`);
    }
    if (error.httpStatus !== 401) throw error;
    // No sign-in would mend these.
    if (helped.failure) throw helped.failure;
    const isHelpers = !!helped.printed.authorization && launch.headers.authorization === helped.printed.authorization;
    throw isHelpers ? helperFailure('gave credentials that the server refused (HTTP 401)') : error;
  }
}
