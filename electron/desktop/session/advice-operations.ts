import { once } from '../../../shared/base/once.ts';
import { isCell } from '../../../shared/changes/cells.ts';
import { isSwitch } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import type { Operations, Reply } from '../../../shared/ipc.ts';
import type { SlimOffer } from '../../../shared/slim.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import type { UsageWatch } from '../../engine/read/usage-watch.ts';
import { type Measurement, measure, scopeThatCounts } from '../../features/budget/measurement.ts';
import type { SessionParts } from './session-parts.ts';

export type AdviceOperations = Operations<'getAdvice' | 'proposeFit'>;

export function adviceOperations(
  { engine, current, jobs, teamBudget }: SessionParts,
  usage: UsageWatch,
): AdviceOperations {
  const offersWith = async (priced: PricedReading, draft?: Draft): Promise<SlimOffer[]> => {
    const { slimOffers } = await import('../../features/slim/advice.ts');
    return (await slimOffers(engine(), priced, draft)).offers;
  };
  const savedOffers = once(offersWith);
  /** Switches have a say in what the offers save, but hardly in which modes pay. */
  const slimOffersFor = (priced: PricedReading, draft: Draft): Promise<SlimOffer[]> =>
    draft.changes.every(isSwitch) ? savedOffers(priced) : offersWith(priced, draft);
  return {
    async getAdvice({ draft, total }): Promise<Reply<'getAdvice'>> {
      // The window asks at every change of the draft, and wants only the last answer.
      const signal = jobs.start('getAdvice');
      const { advise } = await import('../../features/budget/advise.ts');
      const priced = await current();
      const { environment } = engine();
      const history = usage.reportFor(environment, priced.target) ?? (await usage.read(environment, priced.target));
      return advise(engine(), priced, draft, { total, history, signal, slim: await slimOffersFor(priced, draft) });
    },
    async proposeFit({ draft, ...goal }): Promise<Reply<'proposeFit'>> {
      const { fitDraft } = await import('../../features/budget/fit.ts');
      const priced = await current();
      const history = await usage.read(engine().environment, priced.target);
      const team = teamBudget();
      const slim = (): Promise<SlimOffer[]> => slimOffersFor(priced, draft);
      if (!team?.leads) return fitDraft(engine(), priced, draft, { ...goal, history, slim });

      // The team's budget sees only its own scopes, so the proposals name one of them, and the draft keeps its own.
      const seen = ({ site }: PricedReading): Promise<Measurement> =>
        measure(engine(), team.held, { files: site.files, open: priced });
      const scope = scopeThatCounts(await seen(priced)) ?? draft.scope;
      const changes = draft.changes.map((change) => (isCell(change) ? change : { scope: draft.scope, ...change }));
      const fit = await fitDraft(engine(), priced, scope === draft.scope ? draft : { ...draft, changes, scope }, {
        ...goal,
        history,
        slim,
        measure: async (planned) => (await seen(planned)).inventory,
      });
      if (scope === draft.scope) return fit;
      return { ...fit, proposals: fit.proposals.map((own) => ({ ...own, change: { ...own.change, scope } })) };
    },
  };
}
