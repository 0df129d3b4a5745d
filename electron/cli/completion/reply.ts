import type { Command } from 'commander';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { print } from '../common/output.ts';
import { readBashLine } from './bash-words.ts';
import { type Candidate, offerFor } from './candidates.ts';
import type { Shell } from './scripts.ts';

/** Answers a completion script. `given` is the words up to the cursor, or from bash the line and its end. */
export async function reply(program: Command, environment: Environment, shell: Shell, given: string[]): Promise<void> {
  const line = shell === 'bash' ? readBashLine(given[0] ?? '', given[1] ?? '') : undefined;
  const words = (line?.words ?? given).slice(1);
  const offer = await offerFor(program, words, environment);
  if (!Array.isArray(offer)) return print([offer]);

  const lineFor = ({ word, about }: Candidate): string | string[] => {
    // Zsh and fish match by their user's own rules.
    if (line) return (word.startsWith(words.at(-1) ?? '') ? line.insertionOf(word) : null) ?? [];
    const [entry, separator] = shell === 'zsh' ? [word.replace(/[\\:]/g, '\\$&'), ':'] : [word, '\t'];
    return about ? entry + separator + about : entry;
  };
  // A name with a control character could split a line, or act on the terminal that lists it.
  const typable = offer.filter(({ word }) => word !== '' && plainLine(word) === word);
  print(['words', ...new Set(typable.flatMap(lineFor))]);
}
