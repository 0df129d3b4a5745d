import { type Change, labelOf } from '../../../shared/changes/change.ts';
import type { Draft, Offer, Refusal } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { groupedBy } from '../../base/collections.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { handlerOf } from '../changes/handlers.ts';
import type { PricedReading } from '../read/engine.ts';
import type { Failure } from './stage.ts';

const ruleInTheWay = ({ change, lastTry }: Failure): Rule | null => handlerOf(change).blocker(change, lastTry);

function causeOf(failure: Failure, rule: Rule | null, offers: Offer[]): string {
  if (failure.obstacle) return failure.obstacle;
  if (!rule) return 'no setting in this scope brings that about. Try another scope.';
  const place = `${rule.text} in ${rule.file} is in the way.`;
  if (rule.scope === 'managed') return `${place} That file is managed: ask whoever administers this machine.`;
  if (rule.scope === 'environment') return `${place} Change that variable where it is set.`;
  return offers.length > 0 ? place : `${place} Edit it by hand.`;
}

/** One refusal for each cause. `helps` tries an offer out, so that none is made which would fail too. */
export function refusalsOf(failures: Failure[], helps: (offer: Offer, changes: Change[]) => boolean): Refusal[] {
  const groups = groupedBy(failures, (failure) =>
    keyOf([labelOf(failure.change).wish, failure.obstacle ?? ruleInTheWay(failure)]),
  );
  return [...groups.values()].flatMap(([first, ...rest]): Refusal[] => {
    if (!first) return [];
    const changes = [first, ...rest].map(({ change }) => change);
    const candidates = first.withheld.flatMap(({ needs = [], offer }) =>
      offer ? [{ consents: needs, ...offer }] : [],
    );
    const distinct = [...new Map(candidates.map((offer) => [keyOf(offer.consents), offer])).values()];
    const offers = distinct.filter((offer) => helps(offer, changes));
    const rule = first.obstacle ? null : ruleInTheWay(first);
    return [
      {
        changes,
        rule,
        offers,
        message: `Cannot ${labelOf(first.change).wish.replace('%', () => formatList(changes.map((change) => labelOf(change).subject)))}: ${causeOf(first, rule, offers)}`,
      },
    ];
  });
}

/** Letting a tool run unasked needs a yes that names it. A guessed row may hide what a tool does, so those come first. */
export function looseningOf({ setup, inventory }: PricedReading, { changes, consents }: Draft): Refusal[] {
  const loosened = changes.filter(
    (change) =>
      change.kind === 'autonomy' &&
      change.autonomy === 'runs' &&
      (setup.verdict(change).offBy || setup.verdict(change).autonomy !== 'runs'),
  );
  if (loosened.length === 0 || consents.includes('loosen')) return [];
  const rules = new Set(loosened.flatMap((change) => (change.kind === 'autonomy' ? [setup.ruleName(change)] : [])));
  const tools = inventory.tools
    .filter((tool) => rules.has(tool.ruleName))
    .sort((a, b) => Number(b.guessed) - Number(a.guessed));
  const names = tools.map(({ wireName, guessed }) => (guessed ? `${wireName} (its row is guessed)` : wireName));
  const offer: Offer = {
    consents: ['loosen'],
    label: 'Let them run',
    consequence: 'The model can then call them with no question to you.',
  };
  return [
    {
      changes: loosened,
      rule: null,
      offers: [offer],
      message: `These would run without asking: ${formatList(names, names.length)}.`,
    },
  ];
}
