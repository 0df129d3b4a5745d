import { distance } from 'fastest-levenshtein';
import { formatList } from '../../shared/inventory/format.ts';
import { TareError } from './errors.ts';

/** It differs in case, or in a third of the letters at most. */
export const isSlipFor = (written: string, word: string): boolean =>
  distance(written.toLowerCase(), word.toLowerCase()) <= word.length / 3;

/** `what` reads on from "There is no": "server", "tool of memory". */
export function unknownName(what: string, name: string, known: readonly string[]): TareError {
  const wanted = name.toLowerCase();
  const gap = (other: string): number => {
    const candidate = other.toLowerCase();
    const overlaps = candidate.includes(wanted) || wanted.includes(candidate);
    return distance(wanted, candidate) / (overlaps ? 10 : 1);
  };
  const nearest = known.toSorted((a, b) => gap(a) - gap(b)).slice(0, 3);
  const hint = nearest.length === 0 ? 'None is set up here.' : `Nearest: ${formatList(nearest)}.`;
  return new TareError('unknown-name', `There is no ${what} named "${name}". ${hint}`);
}
