import { CLIENTS } from '../../clients/index.ts';
import type { Site } from '../../clients/kit/client.ts';
import { idOf, takesSignIn } from '../../mcp/sign-in/grant.ts';

/** The slimmed servers of every client in this project that use one of these sign-ins, each as "NAME in CLIENT". */
export async function gatewaysUsing(ids: readonly string[], site: Site): Promise<string[]> {
  const byClient = CLIENTS.map(async ({ reader, versions, title }) => {
    const { servers } = (await reader())(site, versions.at(-1)?.version ?? '');
    return servers
      .filter(({ gateway, launch }) => gateway && takesSignIn(launch) && ids.includes(idOf(launch.url)))
      .map(({ name }) => `${name} in ${title}`);
  });
  return (await Promise.all(byClient)).flat();
}
