// `tare measure` from the first start of the server to the verdicts.
import { counterOf } from '../../base/counters/counter.ts';
import type { Engine } from '../../engine/read/engine.ts';
import type { BaselineRun } from './baseline.ts';
import type { BlankClients } from './blank-clients.ts';
import { changesBetween, type SizeChange } from './changes.ts';
import { type Gate, gatesOn, type Limits } from './gates.ts';
import { Asker, type Failure, type Listings } from './listings.ts';
import { type Figures, figuresOf } from './measured-run.ts';
import type { NamedServer } from './named-server.ts';
import { type RankedHints, rankedHints } from './ranked-hints.ts';
import { type ArraySize, sizeAmong } from './tool-sizes.ts';

export interface Commission {
  /** One for each set of variables, with its run of the baseline. */
  runs: { server: NamedServer; baseline?: BaselineRun }[];
  clients: BlankClients;
  counter: string;
  limits: Limits;
  root: string;
  timeoutMs?: number;
  /** Ask as each client even where the baseline shows no need. */
  thorough: boolean;
}

type Variables = Pick<NamedServer, 'env'>;
export type ListedRun = Variables & ArraySize & Figures & { gates: Gate[]; changes?: SizeChange[] };
export type Run = ListedRun | (Variables & Failure);

export interface ServerMeasurement extends RankedHints {
  counter: string;
  runs: Run[];
  /** The heaviest run, which the hints are about. */
  fullest?: ListedRun;
}

export const isListed = (run: Run): run is ListedRun => !('error' in run);

export async function measureServer(engine: Engine, commission: Commission): Promise<ServerMeasurement> {
  const { clients, counter, limits, root, timeoutMs, thorough } = commission;
  const [asker, everyClient] = [new Asker(), [...new Set([...clients.known, ...clients.shown])]];
  const asked: (Commission['runs'][number] & { listings: Listings | Failure })[] = [];
  for (const { server, baseline } of commission.runs) {
    const errand = { engine, server, root, timeoutMs };
    const isOneList = !thorough && baseline?.sameForAllClients;
    const listings = await (isOneList ? asker.askOnce(errand, everyClient) : asker.askAsEach(errand, everyClient));
    asked.push({ server, baseline, listings });
  }

  return engine.tokenizer.counting((vocabularies) => {
    const { count } = counterOf(counter, vocabularies);
    const arrays = asked.flatMap(({ listings }) => ('error' in listings ? [] : [listings.plain.tools]));
    const sizeOf = sizeAmong(arrays, count);
    const measured = asked.map(({ server, baseline, listings }) => {
      const { env, maskListed } = server;
      if ('error' in listings) return { run: { env, error: listings.error } };
      const { figures, tools } = figuresOf(server, listings, clients, { vocabularies, count });
      const verdicts = {
        gates: gatesOn(figures, limits, baseline),
        changes: baseline && changesBetween(baseline, figures),
      };
      const run: ListedRun = { env, ...sizeOf(listings.plain.tools), ...figures, ...verdicts };
      return { run, hints: (): RankedHints => rankedHints(tools, figures.byClient, count, maskListed) };
    });
    const runs: Run[] = measured.map(({ run }) => run);
    const [fullest] = runs.filter(isListed).sort((one, other) => other.loaded - one.loaded);
    const hints = measured.find(({ run }) => run === fullest)?.hints?.() ?? { advice: [], hints: [] };
    return { counter, runs, fullest, ...hints };
  });
}
