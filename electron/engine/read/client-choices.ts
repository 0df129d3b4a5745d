import type { ClientChoice } from '../../../shared/ipc.ts';
import { CLIENTS } from '../../clients/index.ts';
import type { Site } from '../../clients/kit/client.ts';
import { isWithin } from '../../clients/kit/config/folders.ts';
import { isConfigured } from './target.ts';

export function clientChoices(site: Site): ClientChoice[] {
  return CLIENTS.map(({ id, title, versions, configFiles }) => {
    const lookedIn = configFiles(site);
    const hasProjectFiles = lookedIn.some((file) => isWithin(site.project, file, site.environment.platform));
    return { id, title, versions, lookedIn, hasProjectFiles, configured: isConfigured(site, lookedIn) };
  });
}

/** The only one configured, else the one used last. */
export function defaultClient(choices: readonly ClientChoice[], lastUsed: string | undefined): string | undefined {
  const configured = choices.filter((choice) => choice.configured);
  return configured.length === 1 ? configured[0]?.id : configured.find(({ id }) => id === lastUsed)?.id;
}
