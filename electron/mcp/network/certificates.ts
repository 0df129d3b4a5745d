import fs from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';
import { lazy } from '../../base/collections.ts';
import { messageOf, systemCodeOf } from '../../base/errors.ts';
import { ConnectFailure } from '../protocol/failures.ts';
import type { Network } from './network.ts';

export type TlsSettings = Pick<tls.SecureContextOptions, 'ca' | 'cert' | 'key' | 'passphrase'> & {
  rejectUnauthorized: boolean;
};

/** Where the kinds of Linux keep the system's authorities, below /etc. */
const SYSTEM_BUNDLES = ['ssl/certs/ca-certificates.crt', 'pki/tls/certs/ca-bundle.crt', 'ssl/cert.pem'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** As in the clients, a file that cannot be read adds nothing. A server that needed it says so. */
function certificatesIn(place: string): string[] {
  try {
    const isFolder = fs.statSync(place).isDirectory();
    if (!isFolder) return fs.readFileSync(place, 'latin1').match(CERTIFICATE) ?? [];
    const files = fs.readdirSync(place, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    return files.flatMap(({ name }) => certificatesIn(path.join(place, name)));
  } catch {
    return [];
  }
}

/** The Keychain's or Windows's. Node can read them from 22.15, so in the window always. */
const systemStore = lazy(
  (): string[] => (tls as { getCACertificates?(kind: 'system'): string[] }).getCACertificates?.('system') ?? [],
);

function systemAuthorities({ variables, folder, systemDir }: Network): string[] {
  const named = [variables.SSL_CERT_FILE, ...(variables.SSL_CERT_DIR?.split(path.delimiter) ?? [])];
  const places = named.flatMap((place) => (place ? [path.resolve(folder, place)] : []));
  if (places.length > 0) return places.flatMap(certificatesIn);
  const bundle = SYSTEM_BUNDLES.map((file) => path.join(systemDir, file)).find(fs.existsSync);
  return bundle ? certificatesIn(bundle) : systemStore();
}

function contentsOf(variable: string, { variables, folder }: Network): string | undefined {
  const file = variables[variable];
  try {
    return file ? fs.readFileSync(path.resolve(folder, file), 'utf8') : undefined;
  } catch (error) {
    const cause = systemCodeOf(error) ?? messageOf(error);
    throw new ConnectFailure('unreachable', `${file} cannot be read (${cause}). Correct ${variable}, which names it.`);
  }
}

/** Whom the client trusts, and who it says that it is. */
export function tlsSettingsOf(network: Network): TlsSettings {
  const { rules, variables, folder } = network;
  const { identity, checksUnless } = rules;
  const extra = variables[rules.authorities];
  const authorities = [
    ...tls.rootCertificates,
    ...(rules.systemAuthorities ? systemAuthorities(network) : []),
    ...(extra ? certificatesIn(path.resolve(folder, extra)) : []),
  ];
  return {
    ca: [...new Set(authorities)],
    rejectUnauthorized: !checksUnless || variables[checksUnless] !== '0',
    ...(identity && {
      cert: contentsOf(identity.cert, network),
      key: contentsOf(identity.key, network),
      passphrase: variables[identity.passphrase],
    }),
  };
}
