// Advice on the items and built-ins that a history shows no use of.
import { type Change, changeId } from '../changes/change.ts';
import { itemChange } from '../changes/item.ts';
import { weighSaved } from '../changes/selection.ts';
import { formatList, plural } from '../inventory/format.ts';
import { ITEM_KINDS, ITEM_LABELS } from '../inventory/items.ts';
import { toolsOf, toolsUnderRule } from '../inventory/tool-index.ts';
import { droppableItems } from './droppable.ts';
import { itemUseOf } from './item-use.ts';
import type { AdviceInput, Suggestion } from './suggestion.ts';
import { callsOf, exposureOf, hadNoCall, type Named, namesOfItem, type Usage } from './usage.ts';

/** Each piece takes a trial, so only the heaviest few of a kind have one to themselves. */
const ALONE = { most: 4, tokens: 1000 };

interface Unused {
  change: Change;
  tokens: number;
  /** What its use goes by. */
  names: Named[];
  /** What it brings whose use the history does not show. */
  unrecorded: string[];
}

function pieceOf(noun: string, id: string, group: Unused[], here: Usage, everywhere: Usage | null): Suggestion {
  const [changes, names] = [group.map(({ change }) => change), group.flatMap((one) => one.names)];
  const listed = formatList(changes.map(({ name }) => name));
  const unrecorded = [...new Set(group.flatMap((one) => one.unrecorded))];
  const isOne = group.length === 1;
  const subject = isOne ? `The ${noun} ${listed}` : plural(group.length, noun);
  const isUnsure = unrecorded.length > 0;
  const [unsure, sure] = isOne ? ['shows no use', 'was never used'] : ['show no use', 'were never used'];
  const sentences = [
    `${isOne ? 'It' : listed}${hadNoCall(exposureOf(here, names))}`,
    isUnsure && `But ${isOne ? 'it has' : 'they have'} ${formatList(unrecorded)}, whose use no history shows.`,
    callsOf(everywhere, names) > 0 && `Your other projects use ${isOne ? 'it' : 'some of them'}.`,
  ];
  return {
    id: `unused ${id}`,
    title: `${subject} ${isUnsure ? unsure : sure}`,
    detail: sentences.filter(Boolean).join(' '),
    action: isOne ? 'Switch off' : 'Switch them off',
    changes,
    ...(isUnsure && { isUnsure }),
  };
}

/** `unused` has the heaviest first. */
function piecesOf(noun: string, unused: Unused[], { usage, barred }: AdviceInput, least = ALONE.tokens): Suggestion[] {
  const { here, everywhere } = usage;
  if (!here) return [];
  const open = unused.filter(({ change }) => !barred?.has(changeId(change)));
  // Chosen before any is barred, so that a second look keeps the pieces of the first.
  const alone = new Set(unused.slice(0, ALONE.most).filter(({ tokens }) => tokens >= least));
  const rest = open.filter((one) => !alone.has(one));
  const groups: [string, Unused[]][] = [
    ...open.filter((one) => alone.has(one)).map((one): [string, Unused[]] => [changeId(one.change), [one]]),
    [`${noun}s`, rest.filter(({ unrecorded }) => unrecorded.length === 0)],
    [`${noun}s, unsure`, rest.filter(({ unrecorded }) => unrecorded.length > 0)],
  ];
  return groups.filter(([, { length }]) => length > 0).map(([id, group]) => pieceOf(noun, id, group, here, everywhere));
}

export function unusedItems(input: AdviceInput): Suggestion[] {
  const { inventory, usage, keep, barred } = input;
  const unused = droppableItems(inventory, keep).flatMap(({ item, tokens }) => {
    const { calls, exposure, unrecorded } = itemUseOf(inventory, usage.here, item);
    if (calls !== 0 || !exposure?.telling) return [];
    return [{ item, tokens, unrecorded, change: itemChange(item, false), names: namesOfItem(inventory, item) }];
  });
  const going = new Set(
    unused
      .filter(({ item, unrecorded }) => unrecorded.length === 0 && !barred?.has(item.id))
      .map(({ item }) => item.id),
  );
  return ITEM_KINDS.flatMap((kind) => {
    const own = unused.filter(({ item }) => item.kind === kind && !going.has(item.parent ?? ''));
    const { noun, isBundle } = ITEM_LABELS[kind];
    return piecesOf(noun, own, input, isBundle ? 0 : undefined);
  });
}

/** Those beyond the working core. Of a deferred one little more than the name is sent, which is not worth its loss. */
export function unusedBuiltins(input: AdviceInput): Suggestion[] {
  const { inventory, usage, keep } = input;
  const { figures } = weighSaved(inventory);
  const unused = toolsOf(inventory, null).flatMap((tool): Unused[] => {
    const names = [...toolsUnderRule(inventory, tool.ruleName)];
    const { sent, upfront, tokens } = figures(tool);
    const stays = names.some(({ id, essential, loader, fixed }) => keep.has(id) || essential || loader || fixed);
    if (!usage.here || !sent || !upfront || upfront < (tokens ?? 0) || stays) return [];
    if (callsOf(usage.here, names) > 0 || !exposureOf(usage.here, names).telling) return [];
    const change: Change = { kind: 'tool', server: null, name: tool.name, enabled: false };
    return [{ change, tokens: upfront, names, unrecorded: [] }];
  });
  unused.sort((one, other) => other.tokens - one.tokens);
  return piecesOf('built-in', unused, input);
}
