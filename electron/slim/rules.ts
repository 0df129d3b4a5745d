import type { Autonomy } from '../../shared/inventory.ts';
import type { Setup } from '../clients/client.ts';
import { anyToolOf } from '../clients/ways.ts';
import { lazy } from '../collections.ts';
import type { ToolRules } from './presentation.ts';

/** Where it is unknown whose rules apply. Every tool keeps its name, so the client can still apply them itself. */
export const UNKNOWN_RULES: ToolRules = {
  isOff: () => false,
  isPlain: () => false,
  isNamed: () => false,
  autonomyOf: () => 'asks',
};

/** `takenAsOn` is for pricing a tool that is off. */
export function toolRulesOf(setup: Setup, server: string, takenAsOn: ReadonlySet<string> = new Set()): ToolRules {
  const signatureOf = (name: string): string =>
    JSON.stringify((setup.rulesOn?.({ server, name }) ?? []).map(({ id }) => id).sort());
  const common = signatureOf(anyToolOf(server).name);
  const usual = setup.verdict(anyToolOf(server));
  const named = lazy(() => new Set(setup.namedTools(server)));
  return {
    isNamed: (name) => named().has(name),
    isOff: (name) =>
      !takenAsOn.has(name) &&
      setup.verdict({ server, name }).offBy !== null &&
      !setup.rulesOn?.({ server, name }).some(({ givesToAgent }) => givesToAgent),
    isPlain(name): boolean {
      const { offBy, autonomy, byHints } = setup.verdict({ server, name });
      return (
        (!offBy || takenAsOn.has(name)) &&
        autonomy === usual.autonomy &&
        !byHints === !usual.byHints &&
        signatureOf(name) === common
      );
    },
    autonomyOf(name, hints): Autonomy {
      const { autonomy, byHints } = setup.verdict({ server, name });
      return byHints?.(hints) ?? autonomy;
    },
  };
}
