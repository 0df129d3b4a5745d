import { once } from '../../../shared/base/once.ts';
import { isSwitch } from '../../../shared/changes/change.ts';
import type { Draft } from '../../../shared/changes/draft.ts';
import type { Operations, Reply } from '../../../shared/ipc.ts';
import type { SlimOffer } from '../../../shared/slim.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import type { UsageWatch } from '../../engine/read/usage-watch.ts';
import type { SessionParts } from './budget-operations.ts';

export type AdviceOperations = Operations<'getAdvice' | 'proposeFit'>;

export function adviceOperations({ engine, current }: SessionParts, usage: UsageWatch): AdviceOperations {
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
      const { advise } = await import('../../features/budget/advise.ts');
      const priced = await current();
      const { environment } = engine();
      const history = usage.reportFor(environment, priced.target) ?? (await usage.read(environment, priced.target));
      return advise(engine(), priced, draft, { total, history, slim: await slimOffersFor(priced, draft) });
    },
    async proposeFit({ draft, ...goal }): Promise<Reply<'proposeFit'>> {
      const { fitDraft } = await import('../../features/budget/fit.ts');
      const priced = await current();
      const history = await usage.read(engine().environment, priced.target);
      return fitDraft(engine(), priced, draft, { ...goal, history });
    },
  };
}
