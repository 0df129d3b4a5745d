import { unescape as percentDecoded } from 'node:querystring';
import type { RemoteLaunch } from '../protocol/listing.ts';
import type { Network } from './network.ts';

/** `unix:///path/of/socket#/mcp`, or `pipe://` for a named pipe: HTTP, with the request's path after the `#`. */
export const isSocketUrl = (url: string): boolean => /^(?:unix|pipe):/i.test(url) && URL.canParse(url);

/** The plain address and the way to it, for a client that takes such a URL. */
export function overSocket(launch: RemoteLaunch, network: Network): { launch: RemoteLaunch; network: Network } {
  if (!network.rules.takesSockets || !isSocketUrl(launch.url)) return { launch, network };
  const { pathname, hash } = new URL(launch.url);
  return {
    launch: { ...launch, url: `http://localhost/${hash.replace(/^#\/?/, '')}` },
    network: { ...network, socketPath: percentDecoded(pathname) },
  };
}
