import { BlockList, isIP } from 'node:net';
import { ConnectFailure } from '../protocol/failures.ts';
import type { Network, NetworkRules } from './network.ts';

export interface ChosenProxy {
  /** The variable that names it. */
  variable: string;
  url: URL;
}

const SCHEMES = ['http:', 'https:', 'socks5:'];

const unbracketed = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

export const isSecure = ({ protocol }: URL): boolean => protocol === 'https:' || protocol === 'wss:';

function isInRange(host: string, range: string): boolean {
  const [base = '', bits] = range.split('/');
  const family = isIP(base) === 6 ? 'ipv6' : 'ipv4';
  const list = new BlockList();
  try {
    list.addSubnet(base, Number(bits), family);
  } catch {
    return false;
  }
  return isIP(host) === isIP(base) && list.check(host, family);
}

/** No library reads NO_PROXY in each client's own way. */
function spares(item: string, url: URL, { noProxyForms: forms }: NetworkRules): boolean {
  const host = unbracketed(url.hostname);
  if (item === '*') return true;
  if (item.includes('/')) return forms.includes('range') && isInRange(host, item);
  const [, name = item, port] = isIP(item) ? [] : (/^(.+):(\d+)$/.exec(item) ?? []);
  if (port && !(forms.includes('port') && port === (url.port || (isSecure(url) ? '443' : '80')))) return false;
  const domain = unbracketed(name).replace(forms.includes('wildcard') ? /^\*?\./ : /^\./, '');
  return host === domain || host.endsWith(`.${domain}`);
}

/** The proxy that the client would send this request to, if any. */
export function proxyFor(url: URL, { rules, variables }: Network): ChosenProxy | undefined {
  const firstSet = (names: readonly string[]): string | undefined => names.find((name) => variables[name]?.trim());
  const variable = firstSet(isSecure(url) ? rules.httpsProxy : rules.httpProxy);
  if (!variable) return undefined;
  const listed = (variables[firstSet(rules.noProxy) ?? ''] ?? '').toLowerCase().split(/[\s,]+/);
  const spared = [...listed.filter(Boolean), ...(rules.sparesLoopback ? ['localhost', '127.0.0.1', '::1'] : [])];
  if (spared.some((item) => spares(item, url, rules))) return undefined;

  const written = (variables[variable] ?? '').trim().replace(/^socks5h:/, 'socks5:');
  const address = written.includes('://') ? written : `http://${written}`;
  if (URL.canParse(address) && SCHEMES.includes(new URL(address).protocol)) return { variable, url: new URL(address) };
  // Its value may hold a password.
  throw new ConnectFailure(
    'unreachable',
    `${variable} is not the address of an http, https or socks5 proxy. Correct that variable, or add ${url.hostname} to NO_PROXY.`,
  );
}
