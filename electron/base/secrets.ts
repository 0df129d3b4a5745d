import { isSecretValue } from '../../shared/base/secret-names.ts';
import { maskOfLines, maskSecrets } from '../../shared/base/secrets.ts';
import type { Variables } from './environment.ts';

/** Shorter values, such as "1" or "true", would mask unrelated text. */
const SHORTEST_SECRET = 5;

/** A server inherits Tare's whole environment, and may print any of it. */
export const secretsAmong = (variables: Variables): string[] =>
  Object.entries(variables).flatMap(([name, value = '']) => (isSecretValue(name, value) ? [value] : []));

export type Mask = (text: string) => string;

/** Masks these values alone, as they are and as JSON or a URL would spell them. */
export function maskOfValues(secrets: Iterable<string>): Mask {
  const spellings = [...secrets]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(Buffer.from(secret).toString()),
    ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, maskOfLines(secret)), text);
}

/** Masks these values, and anything else that looks secret. */
export function maskOf(secrets: Iterable<string>): Mask {
  const known = maskOfValues(secrets);
  return (text) => maskSecrets(known(text));
}
