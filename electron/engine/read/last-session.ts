import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';
import type { PricedReading } from './engine.ts';

/** The tools of a connector, or of a server that is not listed yet, are expected under any name. */
function unexpectedAmong(names: readonly string[], { inventory, setup }: PricedReading): string[] {
  const { tools, wrappers = [], servers, items } = inventory;
  const known = new Set([...tools, ...wrappers].map(({ wireName }) => wireName));
  const open = [
    ...servers.filter(({ measuredAt }) => measuredAt === null),
    ...items.filter(({ kind }) => kind === 'connector'),
  ];
  const prefixes = open.map(({ name }) => prefixesIn(setup)(name));
  return names.filter((name) => !known.has(name) && !prefixes.some((prefix) => name.startsWith(prefix)));
}

/** It is no part of pricing, since a check or a draft has no use for it. */
export async function withLastSession(priced: PricedReading): Promise<Inventory> {
  const opening = await priced.target.client.lastSession?.(priced.site);
  if (!opening) return priced.inventory;
  const { at, model, tokens, parts } = opening;
  const unexpected = parts ? { tools: unexpectedAmong(parts.tools, priced), sections: parts.sections } : null;
  return { ...priced.inventory, lastSession: { at, model, tokens, unexpected } };
}
