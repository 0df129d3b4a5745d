import type { Variables } from '../../base/environment.ts';

/** Which variables a client goes by on its way to a remote server. In each list of names, the first that is set counts. */
export interface NetworkRules {
  httpProxy: readonly string[];
  httpsProxy: readonly string[];
  noProxy: readonly string[];
  /** What an item of that list may be, beside a host or a domain. */
  noProxyForms: readonly ('wildcard' | 'port' | 'range')[];
  /** It asks the proxy for a tunnel even to a plain http:// address. */
  alwaysTunnels?: boolean;
  /** It never sends a request for this machine to a proxy. */
  sparesLoopback?: boolean;
  /** Names a file with more certificate authorities. */
  authorities: string;
  /** It trusts the system's authorities too, or those in SSL_CERT_FILE and SSL_CERT_DIR. */
  systemAuthorities: boolean;
  /** At 0, no certificate is checked. */
  checksUnless?: string;
  /** They name the files of a certificate that it shows to a server. */
  identity?: { cert: string; key: string; passphrase: string };
  /** It fails on a URL with a user name or password, which others send as Basic authentication. */
  refusesUserInfo?: boolean;
  /** It speaks HTTP over a Unix socket or a named pipe too. */
  takesSockets?: boolean;
}

export interface Network {
  rules: NetworkRules;
  variables: Variables;
  /** Where a relative path in a variable starts. */
  folder: string;
  /** As in `Environment`. */
  systemDir: string;
  /** Every request goes here, whatever its host. */
  socketPath?: string;
}

/** What most programs agree on. */
export const COMMON_RULES: NetworkRules = {
  httpProxy: ['http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY'],
  httpsProxy: ['https_proxy', 'HTTPS_PROXY', 'all_proxy', 'ALL_PROXY'],
  noProxy: ['no_proxy', 'NO_PROXY'],
  noProxyForms: ['wildcard', 'port', 'range'],
  authorities: 'NODE_EXTRA_CA_CERTS',
  systemAuthorities: true,
  checksUnless: 'NODE_TLS_REJECT_UNAUTHORIZED',
};

/** Every variable that has a say in where a request goes, or in whom it trusts. */
export const variablesOf = (rules: NetworkRules): string[] => [
  ...new Set([
    ...rules.httpProxy,
    ...rules.httpsProxy,
    ...rules.noProxy,
    rules.authorities,
    ...(rules.systemAuthorities ? ['SSL_CERT_FILE', 'SSL_CERT_DIR'] : []),
    ...(rules.checksUnless ? [rules.checksUnless] : []),
    ...Object.values(rules.identity ?? {}),
  ]),
];
