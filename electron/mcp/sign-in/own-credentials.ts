import { isSecretValue } from '../../../shared/base/secret-names.ts';
import { secretsUnder } from '../../../shared/base/secrets.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { ConnectResult, RemoteLaunch } from '../protocol/listing.ts';
import { takesSignIn } from './grant.ts';

/** Where an entry brings credentials of its own. A header counts by its name too, as an unset variable empties it. */
function placesIn(launch: RemoteLaunch): string[] {
  const headers = Object.entries(launch.headers).filter(
    ([name, value]) => isSecretValue(name, 'x') || secretsUnder(name, value).length > 0,
  );
  return [
    ...headers.map(([name]) => `its ${name} header`),
    ...(secretsUnder('url', launch.url).length > 0 ? ['its URL'] : []),
  ];
}

/** A 401 for an entry with a key means a wrong key, unless the server offers a sign-in that the entry can take. */
export function blamingCredentials(
  launch: RemoteLaunch,
  result: ConnectResult,
  explain: (problem: string) => void,
): ConnectResult {
  if (result.outcome !== 'needs-sign-in') return result;
  const places = placesIn(launch);
  if (places.length === 0) return result;
  const refused = `The server did not accept the entry's credentials, in ${formatList(places)} (HTTP 401).`;
  if (result.offered && takesSignIn(launch)) {
    explain(`${refused} Correct them, or sign in.`);
    return result;
  }
  const instead = result.offered ? ' It also offers a sign-in, which an entry without them may use.' : '';
  const message = `${refused} Check that they are right and have not run out.${instead}`;
  return { outcome: 'failed', failure: { code: 'credentials', message, stderr: [] } };
}
