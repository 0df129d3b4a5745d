import type { Site } from '../kit/client.ts';
import { appDataOf } from '../kit/documented/places.ts';

/** The default profile's folder, and Copilot's. */
export function locate({ environment, paths }: Site): { profile: string; copilot: string } {
  const { join } = paths;
  return {
    profile: join(appDataOf(environment), 'Code', 'User'),
    copilot: environment.variables.COPILOT_HOME || join(environment.home, '.copilot'),
  };
}
