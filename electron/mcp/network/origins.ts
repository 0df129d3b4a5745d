import type { FetchLike } from '@modelcontextprotocol/client';

const MAX_REDIRECTS = 5;

/** As the SDK's transports take it: the same origin, or its https form where both use the default port. */
export const isWithinOrigin = (from: URL, to: URL): boolean =>
  from.origin === to.origin || (!from.port && to.origin === `https://${from.hostname}`);

export function redirectTarget(response: Response, url: URL): URL | undefined {
  const location = response.headers.get('location');
  return location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
}

/** Follows only the redirects that keep the method and stay within the origin. The SDK does not export its own. */
export function withinOrigin(request: FetchLike): FetchLike {
  return async (address, init) => {
    const statuses = (init?.method ?? 'GET') === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
    let url = new URL(address);
    for (let left = init?.redirect === 'manual' ? 0 : MAX_REDIRECTS; ; left--) {
      const response = await request(url, { ...init, redirect: 'manual' });
      const target = left > 0 && statuses.includes(response.status) && redirectTarget(response, url);
      if (!target || target.username || target.password || !isWithinOrigin(url, target)) return response;
      await response.body?.cancel();
      url = target;
    }
  };
}
