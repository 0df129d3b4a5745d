// Where a client lists deny rules in the request, a tool that is off has a cost too.
import { once } from '../base/once.ts';
import type { Inventory, Tool } from '../inventory/inventory.ts';
import { isPlain, type SumsByServer } from './sums.ts';

const sparedBy = (tools: readonly Tool[]): number => tools.reduce((sum, tool) => sum + (tool.whileOff ?? 0), 0);

const savedSpared = once(({ tools }: Inventory) => sparedBy(tools.filter((tool) => tool.enabled)));
const unsummed = once(({ tools }: Inventory) => tools.filter((tool) => !isPlain(tool)));

/** The tokens of the list once the tools in `on` are on. A rule is listed whether or not its server starts. */
export function denyListTokens(
  inventory: Inventory,
  on: Pick<ReadonlySet<string>, 'has'>,
  plain: SumsByServer,
): number {
  const { denyList } = inventory;
  if (!denyList) return 0;
  const others = sparedBy(unsummed(inventory).filter(({ id }) => on.has(id)));
  const spared = [...plain.values()].reduce((sum, own) => sum + own.spared, others);
  const lines = Math.round(denyList.lines + savedSpared(inventory) - spared);
  return denyList.always + (lines > 0 ? denyList.heading + lines : 0);
}
