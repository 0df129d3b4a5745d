import type { Autonomy } from '../../shared/inventory.ts';
import type { Setup } from '../clients/client.ts';
import { anyToolOf } from '../clients/ways.ts';
import { lazy, memoized } from '../collections.ts';
import type { ToolRules } from './presentation.ts';

/** Where it is unknown whose rules apply. Every tool keeps its name, so the client can still apply them itself. */
export const UNKNOWN_RULES: ToolRules = {
  isOff: () => false,
  isPlain: () => false,
  isNamed: () => false,
  autonomyOf: () => 'asks',
};

/** The same, for a config that was read and may not be the one that applies. A hook found there is still heeded. */
export const doubtedRules = (setup: Setup, server: string): ToolRules => ({
  ...UNKNOWN_RULES,
  isCalledByHook: toolRulesOf(setup, server).isCalledByHook,
});

/** `takenAsOn` is for pricing a tool that is off. */
export function toolRulesOf(setup: Setup, server: string, takenAsOn: ReadonlySet<string> = new Set()): ToolRules {
  const rulesOn = memoized((name: string) => setup.rulesOn({ server, name }));
  const signatureOf = (name: string): string =>
    JSON.stringify(
      rulesOn(name)
        .map(({ id }) => id)
        .sort(),
    );
  const common = lazy(() => signatureOf(anyToolOf(server).name));
  const isAllRead = lazy(() => setup.rulesUnseen() === undefined);
  const usual = setup.verdict(anyToolOf(server));
  const named = lazy(() => new Set(setup.namedTools(server)));
  return {
    isNamed: (name) => named().has(name) || rulesOn(name).some(({ spellsOut }) => spellsOut),
    isCalledByHook: (name) => rulesOn(name).some(({ callsIt }) => callsIt),
    isOff: (name) =>
      !takenAsOn.has(name) &&
      setup.verdict({ server, name }).offBy !== null &&
      !rulesOn(name).some(({ givesToAgent, callsIt }) => givesToAgent || callsIt),
    isPlain(name): boolean {
      const { offBy, autonomy, byHints } = setup.verdict({ server, name });
      return (
        isAllRead() &&
        !rulesOn(name).some(({ hookIn }) => hookIn !== undefined) &&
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
