import { MASK, maskSecrets, namedArguments, secretsUnder } from '../../../shared/base/secrets.ts';
import type { Pair, ServerSpec } from '../../../shared/base/server-spec.ts';
import { joinWords, splitWords } from '../../../shared/snippets/words.ts';
// Masks what a person has typed or pasted, which the engine has not seen yet.

export function secretsInSpec(spec: ServerSpec): string[] {
  const named: Pair[] =
    spec.transport === 'stdio' ? [...namedArguments(spec.args), ...spec.env] : [['url', spec.url], ...spec.headers];
  return named.flatMap(([name, value]) => secretsUnder(name, value));
}

/** It may be half a command line, so a quote that is left open is no reason to show it. */
export function maskTyped(text: string, known: readonly string[] = []): string {
  const words = splitWords(text) ?? text.split(/[\s"']+/);
  const secrets = [...known, ...namedArguments(words).flatMap(([flag, word]) => secretsUnder(flag, word))];
  const longestFirst = [...new Set(secrets)].filter(Boolean).sort((a, b) => b.length - a.length);
  // A quote or a backslash in a secret is spelled otherwise in the text.
  const spellings = longestFirst.flatMap((secret) => [
    joinWords([secret]),
    JSON.stringify(secret).slice(1, -1),
    secret,
  ]);
  return maskSecrets(spellings.reduce((masked, secret) => masked.replaceAll(secret, MASK), text));
}
