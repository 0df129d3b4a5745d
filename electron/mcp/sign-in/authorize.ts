import type { FetchLike, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import {
  parseErrorResponse,
  prepareAuthorizationCodeRequest,
  RegistrationRejectedError,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
} from '@modelcontextprotocol/client';
import { TareError } from '../../base/errors.ts';
import { plainFetch } from '../channels/http-channel.ts';
import { withoutUserInfo } from '../network/http-failures.ts';
import type { Network } from '../network/network.ts';
import { excerptOf } from '../protocol/failures.ts';
import type { OAuthSettings, RemoteLaunch } from '../protocol/listing.ts';
import { abortable } from './abortable.ts';
import { type Authority, discover } from './discovery.ts';
import type { Grant } from './grant.ts';
import { listenForRedirect } from './loopback.ts';
import { causeOf, requestTokens } from './tokens.ts';

const NAME_A_CLIENT =
  'If it takes only clients that it knows, put the id of one in the entry, as "oauth": {"clientId": "…"}; or put a key in its headers.';

/** Such a document has to be served over https, and Tare has no site to serve one from. */
const NAME_A_DOCUMENT =
  'It also takes, as that id, the https:// address of a client ID metadata document that you publish.';

async function clientFor(
  { metadata, scope }: Authority,
  { clientId, clientSecret }: OAuthSettings,
  redirectUri: string,
  fetchFn: FetchLike,
): Promise<OAuthClientInformationMixed> {
  if (clientId) return { client_id: clientId, client_secret: clientSecret };
  const clientMetadata = {
    client_name: 'Tare',
    application_type: 'native',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
  return registerClient(metadata.issuer, { metadata, clientMetadata, scope, fetchFn }).catch(async (error: unknown) => {
    // A rejection quotes the whole body, which may hold secrets.
    const reason =
      error instanceof RegistrationRejectedError
        ? await parseErrorResponse(new Response(error.body, { status: error.status }))
        : error;
    const cause = metadata.registration_endpoint ? causeOf(reason, []) : 'it offers no registration';
    const advice = metadata.client_id_metadata_document_supported
      ? `${NAME_A_CLIENT} ${NAME_A_DOCUMENT}`
      : NAME_A_CLIENT;
    throw new TareError('refused', `Tare could not register with it: ${cause}. ${advice}`);
  });
}

function codeIn(answer: URLSearchParams, { metadata }: Authority): string {
  const [code, error, issuer] = ['code', 'error', 'iss'].map((name) => answer.get(name));
  // A code from one authorization server must never be handed to another (RFC 9207).
  if (issuer === null && metadata.authorization_response_iss_parameter_supported) {
    const message = `The browser came back without the name of ${metadata.issuer}, which promises to give it. Tell whoever runs the server.`;
    throw new TareError('refused', message);
  }
  if (issuer !== null && issuer !== metadata.issuer) {
    const message = `The browser came back from another authorization server than ${metadata.issuer}. Tell whoever runs the server.`;
    throw new TareError('refused', message);
  }
  if (code) return code;
  if (error === 'access_denied')
    throw new TareError('refused', 'Access was denied in the browser. Sign in again to allow it.');
  const cause = excerptOf([error ?? 'no code', answer.get('error_description')].filter(Boolean).join(': '));
  throw new TareError('refused', `The sign-in was refused (${cause}). Check the entry's "oauth" block, and try again.`);
}

/** The authorization code flow with PKCE. `show` gets the address at which the user has to agree. */
export async function authorize(
  launch: RemoteLaunch,
  network: Network,
  signal: AbortSignal,
  show: (address: URL) => void,
  addedScope?: string,
): Promise<Grant> {
  const settings = launch.oauth || {};
  const fetchFn = plainFetch(network, signal);
  const secrets: string[] = [];
  const { redirectUri, state, answer, close } = await listenForRedirect(settings.redirectUri);
  try {
    const found = await discover(withoutUserInfo(launch, network), fetchFn);
    const scopes = new Set(`${found.scope ?? ''} ${addedScope ?? ''}`.match(/\S+/g));
    const authority = { ...found, scope: [...scopes].join(' ') || undefined };
    const { metadata, resource, scope, revocationEndpoint } = authority;
    const clientInformation = await clientFor(authority, settings, redirectUri, fetchFn);
    const { client_id, client_secret } = clientInformation;
    const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.issuer, {
      metadata,
      clientInformation,
      resource,
      redirectUrl: redirectUri,
      scope,
      state,
    });
    signal.throwIfAborted();
    show(authorizationUrl);
    const authorizationCode = codeIn(await abortable(answer, signal), authority);
    secrets.push(authorizationCode, codeVerifier, client_secret ?? '');
    const method = selectClientAuthMethod(clientInformation, metadata.token_endpoint_auth_methods_supported ?? []);
    const terms = {
      url: launch.url,
      resource,
      tokenEndpoint: metadata.token_endpoint,
      revocationEndpoint,
      client: { client_id, client_secret, token_endpoint_auth_method: method },
    };
    const exchange = prepareAuthorizationCodeRequest(authorizationCode, codeVerifier, redirectUri);
    return { ...terms, ...(await requestTokens(terms, exchange, fetchFn)) };
  } catch (error) {
    throw error instanceof TareError
      ? error
      : new TareError('refused', `The sign-in failed: ${causeOf(error, secrets)}.`);
  } finally {
    close();
  }
}
