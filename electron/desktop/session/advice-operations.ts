import { once } from '../../../shared/base/once.ts';
import type { Operations, Reply } from '../../../shared/ipc.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import type { UsageWatch } from '../../engine/read/usage-watch.ts';
import type { SessionParts } from './budget-operations.ts';

export type AdviceOperations = Operations<'getAdvice' | 'proposeFit'>;

export function adviceOperations({ engine, current }: SessionParts, usage: UsageWatch): AdviceOperations {
  /** The draft has a say in what they save, but not in which modes pay. */
  const slimOffersFor = once(async (priced: PricedReading) => {
    const { slimOffers } = await import('../../features/slim/advice.ts');
    return (await slimOffers(engine(), priced)).offers;
  });
  return {
    async getAdvice({ draft, total }): Promise<Reply<'getAdvice'>> {
      const { advise } = await import('../../features/budget/advise.ts');
      const priced = await current();
      const { environment } = engine();
      const history = usage.reportFor(environment, priced.target) ?? (await usage.read(environment, priced.target));
      return advise(engine(), priced, draft, { total, history, slim: await slimOffersFor(priced) });
    },
    async proposeFit({ draft, ...goal }): Promise<Reply<'proposeFit'>> {
      const { fitDraft } = await import('../../features/budget/fit.ts');
      const priced = await current();
      const history = await usage.read(engine().environment, priced.target);
      return fitDraft(engine(), priced, draft, { ...goal, history });
    },
  };
}
