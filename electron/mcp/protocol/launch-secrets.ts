import { namedArguments, secretsUnder } from '../../../shared/base/secrets.ts';
import type { Launch } from './listing.ts';

/** The values in a launch that are secret by their name, their place or their shape. */
export function secretsOf(launch: Launch): string[] {
  const named: [string, string][] =
    launch.transport === 'stdio'
      ? [...Object.entries(launch.env), ...namedArguments(launch.args)]
      : [
          ...Object.entries(launch.headers),
          ['url', launch.url],
          ['secret', launch.oauth ? (launch.oauth.clientSecret ?? '') : ''],
        ];
  return named.flatMap(([name, value]) => secretsUnder(name, value));
}

/** All of a server's secrets: those in its launch, and those that variables put there. */
export const secretsIn = (entry: { launch: Launch; secrets: string[] }): string[] => [
  ...entry.secrets,
  ...secretsOf(entry.launch),
];
