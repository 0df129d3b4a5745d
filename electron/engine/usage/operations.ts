// A call through the gateway is recorded under the wrapper's name. Its arguments say which operation it was.

import { joinedUse, type ToolUse, type Usage } from '../../../shared/budget/usage.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import type { Setup } from '../../clients/kit/client.ts';
import { BETWEEN } from '../../clients/kit/history/operation-name.ts';
import { prefixesIn } from '../../clients/kit/rules/candidates.ts';
import { addressesOf } from '../../slim/address.ts';

/** By a server's prefix, longest first: its tools' wire names, by the name and the address of each. */
function operationsIn(
  { tools, servers }: Inventory,
  prefixOf: (server: string) => string,
): [string, Map<string, string>][] {
  const entries = servers.map(({ name: server }): [string, Map<string, string>] => {
    const own = tools.filter((tool) => tool.server === server);
    const addresses = addressesOf(own.map(({ name }) => name));
    const keys = own.flatMap(({ name, wireName }): [string, string][] => {
      const { resource, action } = addresses.get(name) ?? {};
      return [
        [name, wireName],
        [[resource, action].join(BETWEEN), wireName],
      ];
    });
    return [prefixOf(server), new Map(keys)];
  });
  return entries.sort(([a], [b]) => b.length - a.length);
}

/** What is left to a wrapper. Its largest result may have been the operation's, so the rest bounds that. */
function without(through: ToolUse, { calls, results: taken }: ToolUse): ToolUse {
  const { count = 0, tokens = 0, largest = 0 } = through.results ?? {};
  const left = tokens - (taken?.tokens ?? 0);
  const results = { count: count - (taken?.count ?? 0), tokens: left, largest: Math.min(largest, left) };
  return joinedUse(through.wireName, [{ ...through, calls: through.calls - calls, results }]);
}

/** Counts each call through a gateway for its operation, also one from before Slim was changed or switched off. */
export function byOperation(usage: Usage, { inventory, setup }: { inventory: Inventory; setup: Setup }): Usage {
  const inner = usage.tools.filter(({ wireName }) => wireName.includes(BETWEEN));
  if (inner.length === 0) return usage;
  const servers = operationsIn(inventory, prefixesIn(setup));
  const real = new Set(inventory.tools.map(({ wireName }) => wireName));
  const uses = new Map(
    usage.tools.filter(({ wireName }) => !wireName.includes(BETWEEN)).map((use) => [use.wireName, use]),
  );
  for (const operation of inner) {
    const [wrapper = '', resource, action = ''] = operation.wireName.split(BETWEEN);
    const [, known] = servers.find(([prefix]) => wrapper.startsWith(prefix)) ?? [];
    const wireName = real.has(wrapper)
      ? undefined
      : (known?.get([resource, action].join(BETWEEN)) ?? known?.get(action));
    const through = uses.get(wrapper);
    if (wireName === undefined || !through) continue;
    const own = uses.get(wireName);
    uses.set(wireName, joinedUse(wireName, own ? [own, operation] : [operation]));
    uses.set(wrapper, without(through, operation));
  }
  return { ...usage, tools: [...uses.values()].filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls) };
}
