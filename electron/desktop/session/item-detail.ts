import type { ItemDetail, ShownWording } from '../../../shared/ipc.ts';
import { counterOf } from '../../base/counters/counter.ts';
import { TareError } from '../../base/errors.ts';
import { isString } from '../../base/json.ts';
import type { Wording } from '../../clients/kit/item-source.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { sectionsOf } from '../../engine/read/sections.ts';

export function describeItem(engine: Engine, priced: PricedReading, id: string): Promise<ItemDetail> {
  const { declared, inventory, mask } = priced;
  const item = declared.get(id);
  if (!item) throw new TareError('usage', 'This is no longer in the files.');
  return engine.tokenizer.counting((vocabularies) => {
    const counter = counterOf(inventory.counter.id, vocabularies);
    const piecesOf = (wording: Wording | null): Exclude<Wording, readonly unknown[]>[] => [wording ?? []].flat();
    const shown = (wording: Wording): ShownWording =>
      piecesOf(wording)
        .map((piece) => (isString(piece) ? mask(piece) : counter.scale(piece)))
        .filter(Boolean);
    const { text, sent, later } = item;
    const sections = sectionsOf(piecesOf(text).filter(isString).join('\n'), counter.count);
    return {
      whole: text === null ? null : shown(text),
      sent: sent === undefined ? null : shown(sent),
      later: later?.text ? { text: mask(later.text), tokens: counter.count(later.text) } : null,
      sections: sections.length > 1 ? sections.map(({ title, tokens }) => ({ title: mask(title), tokens })) : [],
    };
  });
}
