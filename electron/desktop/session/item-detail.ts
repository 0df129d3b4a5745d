import { sectionsByWeight } from '../../../shared/inventory/sections.ts';
import type { ItemDetail, ShownWording } from '../../../shared/ipc.ts';
import { TareError } from '../../base/errors.ts';
import { isString } from '../../base/json.ts';
import { ownTextIn, type Wording } from '../../clients/kit/item-source.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { counting } from '../../engine/read/item-texts.ts';

export function describeItem(engine: Engine, priced: PricedReading, id: string): Promise<ItemDetail> {
  const { declared, mask } = priced;
  const item = declared.get(id);
  if (!item) throw new TareError('usage', 'This is no longer in the files.');
  return counting(engine, priced, (counter) => {
    const shown = (wording: Wording): ShownWording =>
      [wording]
        .flat()
        .map((piece) => (isString(piece) ? mask(piece) : counter.scale(piece)))
        .filter(Boolean);
    const { text, sent, later } = item;
    const sections = sectionsByWeight(ownTextIn(text), counter.count);
    return {
      whole: text === null ? null : shown(text),
      sent: sent === undefined ? null : shown(sent),
      later: later?.text ? { text: mask(later.text), tokens: counter.count(later.text) } : null,
      sections: sections.length > 1 ? sections.map(({ title, tokens }) => ({ title: mask(title), tokens })) : [],
    };
  });
}
