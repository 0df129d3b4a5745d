import type { Pair } from '../../shared/server-spec.ts';
import { stringMapOf } from '../json.ts';

export const pairsOf = (map: unknown): Pair[] => Object.entries(stringMapOf(map));

/** An empty map is left out of an entry. */
export const mapOf = (pairs: readonly Pair[], spell: (text: string) => string): Record<string, string> | undefined =>
  pairs.length === 0 ? undefined : Object.fromEntries(pairs.map(([name, value]) => [name, spell(value)]));
