import { CLIENTS } from '../../clients/index.ts';
import type { Site } from '../../clients/kit/client.ts';
import { idOf, takesSignIn } from '../../mcp/sign-in/grant.ts';

/** The slimmed servers of every client in this project that use one of these sign-ins, each as "NAME in CLIENT". */
export function gatewaysUsing(ids: readonly string[], site: Site): string[] {
  return CLIENTS.flatMap((client) =>
    client
      .read(site, client.versions.at(-1)?.version ?? '')
      .servers.filter(({ gateway, launch }) => gateway && takesSignIn(launch) && ids.includes(idOf(launch.url)))
      .map(({ name }) => `${name} in ${client.title}`),
  );
}
