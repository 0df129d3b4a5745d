// What has changed since a revision, before it is laid out for a terminal or as Markdown.
import { TOTAL_TITLES, type TotalName } from '../../../shared/budget/budget.ts';
import type { Difference } from '../../../shared/budget/differences.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatCount, formatList } from '../../../shared/inventory/format.ts';
import { ITEM_LABELS } from '../../../shared/inventory/items.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { type Compared, type Comparison, growthOf } from '../../features/budget/comparison.ts';
import { type Block, type BlockRow, type Phrase, signed } from './blocks.ts';
import { shownName } from './request-lines.ts';

const SHORT_ID = 7;
const CHANGES = { added: 'added', removed: 'removed', changed: 'changed', on: 'switched on', off: 'switched off' };

export function since({ name, commit }: Comparison): Phrase[] {
  const id = { quoted: commit.slice(0, SHORT_ID) };
  // A name that is made of an id tells a person no more than the commit's own.
  return /^[0-9a-f]{7,}\b/.test(name) ? ['since ', id] : ['since ', { quoted: name }, ' (', id, ')'];
}

function totalOf(totals: Totals, total: TotalName, isPartial = false): string {
  const lacks = isPartial || totals.unknown > 0 || (total === 'request' && totals.unknownItems > 0);
  return `${lacks ? 'at least ' : ''}${formatCount(totals[total])}`;
}

function growthBlock(compared: Compared, total: TotalName): Block {
  const { totals, head, isPartial, outdated } = compared;
  const growth = growthOf(compared, total);
  const title = TOTAL_TITLES[total].replace(/^./, (first) => first.toUpperCase());
  const to = outdated.length > 0 ? '' : ` to ${totalOf(weighSaved(head.inventory).totals, total)}`;
  const way = `from ${totalOf(totals, total, isPartial)}${to}`;
  const change = growth === null ? `an unknown change, ${way}` : `${signed(growth)} tokens, ${way}`;
  return { sentence: [`${title}: ${growth === 0 ? 'no change' : change}.`] };
}

function rowOf({ head }: Compared, { kind, server, name, change, by }: Difference): BlockRow {
  const isItem = kind !== 'server' && kind !== 'tool';
  const noun = isItem ? ITEM_LABELS[kind].noun : kind === 'tool' && server === null ? 'built-in' : kind;
  const shown = isItem ? shownName(head.inventory, { kind, name }) : server === null ? name : `${server}/${name}`;
  const figures = by ? [signed(by.upfront), isItem ? '' : signed(by.loaded)] : ['unknown', isItem ? '' : 'unknown'];
  return { cells: [noun, { quoted: shown }, CHANGES[change], ...figures] };
}

/** Where there are more than `most` rows, servers' tools give way first. */
function tableBlocks(compared: Compared, most: number): Block[] {
  const { differences } = compared;
  if (differences.length === 0) return [];
  const isTool = ({ server }: Difference): number => Number(server !== null);
  const kept = new Set(differences.toSorted((one, other) => isTool(one) - isTool(other)).slice(0, most));
  const rows = differences.filter((one) => kept.has(one)).map((one) => rowOf(compared, one));
  const more = differences.length - rows.length;
  return [
    { titles: ['kind', 'name', 'change', 'up front', 'loaded'], numeric: [3, 4], rows },
    ...(more > 0 ? [{ sentence: [`… and ${formatCount(more)} more, which the text and the JSON have.`] }] : []),
  ];
}

function unknownBlocks({ base, unknownOnBoth, outdated }: Compared): Block[] {
  const onlyThen = base.unmeasured.map(({ name }) => name).filter((name) => !unknownOnBoth.includes(name));
  const named = (opening: string, names: string[]): Block[] =>
    names.length === 0 ? [] : [{ sentence: [opening, { quoted: formatList(names) }, '.'], style: 'caution' }];
  return [
    ...named('No snapshot at that revision holds, so there are no earlier figures, for ', onlyThen),
    ...named('Neither side has figures, so a change would not show, for ', unknownOnBoth),
    ...named('A file that the entry names has changed since the figures were taken. Renew them for ', outdated),
  ];
}

/** `total` is the budget's. The whole request is told beside it, where that is known. */
export function differenceBlocks(compared: Compared, total: TotalName | undefined, most = Infinity): Block[] {
  const whole = compared.head.inventory.unverified ? 'mcpUpfront' : 'request';
  return [
    ...[...new Set([total ?? whole, whole] as const)].map((one) => growthBlock(compared, one)),
    ...tableBlocks(compared, most),
    ...unknownBlocks(compared),
  ];
}

/** What concerns every client: the gate's own terms, and what could not be read. */
export function commonBlocks(comparison: Comparison): Block[] {
  const { terms, problems, untracked } = comparison;
  const cell = (text: string | null): Phrase => (text === null ? 'none' : { quoted: text });
  const rows = (terms ?? []).map(({ client, key, before, after }) => ({
    cells: [client === null ? 'all' : { quoted: client }, { quoted: key }, cell(before), cell(after)],
  }));
  const changed: Block[] = [
    { heading: ['Changes to ', { quoted: '.tare.json' }, ' ', ...since(comparison)] },
    { titles: ['client', 'key', 'before', 'after'], numeric: [], rows },
  ];
  const faults: Block[] = [
    { heading: ['Problems at that revision'] },
    ...problems.map((quoted): Block => ({ sentence: [{ quoted }], style: 'caution' })),
  ];
  const sentence = ['Not tracked by git, and so counted on both sides: ', { quoted: formatList(untracked) }, '.'];
  return [
    ...(untracked.length > 0 ? [{ sentence }] : []),
    ...(rows.length > 0 ? changed : []),
    ...(problems.length > 0 ? faults : []),
  ];
}
