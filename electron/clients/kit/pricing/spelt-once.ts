import { once } from '../../../../shared/base/once.ts';
import type { Counter } from '../../../base/counters/counter.ts';
import type { Listing } from '../../../mcp/protocol/listing.ts';

const knownOf = once((_tools: Listing['tools']) => new Map<string, unknown>());

/**
 * Spells a listing's tools out and counts them once, since every figure of a draft prices the same listings again.
 * `inputs` must have the client's id and all else that `spell` goes by, and the result must not be changed.
 */
export function speltOnce<Spelt>({ tools }: Listing, counter: Counter, inputs: unknown[], spell: () => Spelt): Spelt {
  const [known, key] = [knownOf(tools), JSON.stringify([counter.id, counter.basis, inputs])];
  if (!known.has(key)) known.set(key, spell());
  return known.get(key) as Spelt;
}
