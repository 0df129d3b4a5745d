import type { Autonomy, ToolRef } from '../../../../shared/inventory/inventory.ts';
import { lazy, memoized } from '../../../base/collections.ts';
import type { ToolRules } from '../../../slim/presentation.ts';
import type { NamingRule, Setup } from '../client.ts';
import { anyToolOf } from '../rules/candidates.ts';

/** Where it is unknown whose rules apply. Every tool keeps its name, so the client can still apply them itself. */
export const UNKNOWN_RULES: ToolRules = {
  isOff: () => false,
  isPlain: () => false,
  isNamed: () => false,
  autonomyOf: () => 'asks',
};

/** The same, for a config that was read and may not be the one that applies. Its hooks and rules on wrappers hold. */
export function doubtedRules(setup: Setup, server: string): ToolRules {
  const doubted = toolRulesOf(setup, server);
  return { ...UNKNOWN_RULES, isCalledByHook: doubted.isCalledByHook, doubted };
}

/** All that may go by this tool's name. */
export const everyRuleOn = (setup: Setup, tool: ToolRef): NamingRule[] => [
  ...setup.rulesOn(tool),
  ...(setup.searchedRulesOn?.(tool) ?? []),
];

/** `takenAsOn` is for pricing a tool that is off. */
export function toolRulesOf(setup: Setup, server: string, takenAsOn: ReadonlySet<string> = new Set()): ToolRules {
  const rulesOn = memoized((name: string) => setup.rulesOn({ server, name }));
  const allOn = memoized((name: string) => everyRuleOn(setup, { server, name }));
  const signatureOf = (name: string): string =>
    JSON.stringify(
      allOn(name)
        .map(({ id }) => id)
        .sort(),
    );
  const common = lazy(() => signatureOf(anyToolOf(server).name));
  const isAllRead = lazy(() => setup.rulesUnseen() === undefined);
  const usual = setup.verdict(anyToolOf(server));
  const named = lazy(() => new Set(setup.namedTools(server)));
  return {
    isPartial: () => !isAllRead(),
    isNamed: (name) => named().has(name) || allOn(name).some(({ spellsOut }) => spellsOut),
    isCalledByHook: (name) => rulesOn(name).some(({ callsIt }) => callsIt),
    isOff: (name) =>
      !takenAsOn.has(name) &&
      setup.verdict({ server, name }).offBy !== null &&
      !rulesOn(name).some(({ givesToAgent, callsIt }) => givesToAgent || callsIt),
    isPlain(name): boolean {
      const { offBy, autonomy, byHints } = setup.verdict({ server, name });
      return (
        isAllRead() &&
        !allOn(name).some(({ hookIn }) => hookIn !== undefined) &&
        (!offBy || takenAsOn.has(name)) &&
        autonomy === usual.autonomy &&
        !byHints === !usual.byHints &&
        signatureOf(name) === common()
      );
    },
    autonomyOf(name, hints): Autonomy {
      const { autonomy, byHints } = setup.verdict({ server, name });
      return byHints?.(hints) ?? autonomy;
    },
  };
}
