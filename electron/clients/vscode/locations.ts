import { pathsOf } from '../../base/environment.ts';
import type { Site } from '../kit/client.ts';
import { appDataOf } from '../kit/documented/places.ts';

/** The default profile's folder, and Copilot's. */
export function locate({ environment }: Site): { profile: string; copilot: string } {
  const { join } = pathsOf(environment.platform);
  return {
    profile: join(appDataOf(environment), 'Code', 'User'),
    copilot: environment.variables.COPILOT_HOME || join(environment.home, '.copilot'),
  };
}
