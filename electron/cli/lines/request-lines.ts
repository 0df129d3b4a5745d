// The request by kind, and its items.
import path from 'node:path';
import { formatItemUse, itemUseOf } from '../../../shared/budget/item-use.ts';
import type { Usage } from '../../../shared/budget/usage.ts';
import { formatCount, formatList, formatTokens, plural } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, type ItemRef, itemId, itemWithId } from '../../../shared/inventory/items.ts';
import { requestParts } from '../../../shared/totals/parts.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import type { LaterTokens } from '../../engine/read/item-texts.ts';
import { countOf } from '../../features/report/parts.ts';
import {
  type Heavy,
  type ItemEntry,
  itemsByKind,
  requestSentences,
  sizeOfKind,
  sortOf,
} from '../../features/report/request.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { gauge, type Row, table } from '../terminal/table.ts';

/** What the report says beyond the inventory. */
export interface Extras {
  /** This project's history. */
  usage: Usage | null;
  later: LaterTokens;
  now: number;
}

/** A file in the project goes by its path from there, as `--file` takes it. */
export function shownName({ project }: Inventory, { kind, name }: Pick<Heavy, 'kind' | 'name'>): string {
  return kind === 'instructions' && name.startsWith(project + path.sep) ? path.relative(project, name) : name;
}

const useOf = (inventory: Inventory, item: Item, { usage, now }: Extras): string =>
  usage && item.enabled && ITEM_LABELS[item.kind].hasUse ? formatItemUse(itemUseOf(inventory, usage, item), now) : '';

export function partLines(inventory: Inventory, weighing: Weighing): Line[] {
  const { tools, items } = inventory;
  const countIn = (kind: string): number =>
    kind === 'builtins' || kind === 'mcp'
      ? tools.filter((tool) => (tool.server === null) === (kind === 'builtins') && weighing.figures(tool).sent).length
      : items.filter((item) => item.kind === kind && item.enabled).length;
  const rows = requestParts(inventory, weighing).map(({ kind, title, tokens }) => ({
    cells: [title, kind === 'prompt' ? '' : formatCount(countIn(kind)), formatCount(tokens)],
    cost: tokens,
  }));
  return table({ titles: ['', 'on', 'tokens'], numeric: [1, 2] }, rows);
}

export function requestLines(inventory: Inventory, weighing: Weighing): Line[] {
  const [total = '', ...rest] = requestSentences(inventory, weighing);
  if (inventory.unverified) return paragraph(total, 'strong');
  const share = weighing.totals.request / (inventory.model.window ?? Number.NaN);
  return [
    ...paragraph(total, 'strong'),
    ...(Number.isNaN(share) ? [] : gauge(share, share >= 1 ? 'bad' : 'accent')),
    ...rest.flatMap((sentence) => paragraph(sentence)),
    '',
    ...partLines(inventory, weighing),
  ];
}

/** A plugin goes without its marketplace where `--plugin` takes it so. */
function briefName(inventory: Inventory, { kind, name }: Heavy): string {
  const [short = ''] = name.split('@');
  const namesakes = inventory.items.filter((item) => item.kind === kind && item.name.split('@')[0] === short);
  return kind === 'plugin' && short && namesakes.length === 1 ? short : shownName(inventory, { kind, name });
}

export function heavyLines(
  inventory: Inventory,
  things: readonly Heavy[],
  noteOf = (_thing: Heavy): string => '',
): Line[] {
  const notes = things.map(noteOf);
  const rows = things.map((thing, at) => ({
    cells: ['', styled('faint', sortOf(thing)), briefName(inventory, thing), formatCount(thing.tokens)],
    // Bars would push each note onto a line of its own.
    cost: notes.some(Boolean) ? undefined : thing.tokens,
    note: notes[at],
  }));
  return table({ numeric: [3] }, rows);
}

/** For the short report: its use, and whether it has a switch. */
export function briefNote(inventory: Inventory, named: ItemRef, extras: Extras): string {
  const item = itemWithId(inventory, itemId(named));
  return item ? [useOf(inventory, item, extras), item.fixed && 'no switch'].filter(Boolean).join('; ') : '';
}

/** What is on and in no total. */
export function outsideLines(inventory: Inventory, { later }: Extras): Line[] {
  const on = inventory.items.filter(({ enabled }) => enabled);
  const waiting = on.flatMap(({ id }) => later.get(id) ?? []);
  const unknown = on
    .filter(({ upfront }) => upfront === null)
    .map((item) => `the ${ITEM_LABELS[item.kind].noun} ${shownName(inventory, item)}`);
  const tokens = formatTokens(waiting.reduce((sum, own) => sum + own, 0));
  return [
    waiting.length > 0 &&
      `Loads later, and is in no total: ${tokens} from ${plural(waiting.length, 'item')}, such as a skill's body once it is used.`,
    unknown.length > 0 && `Tokens unknown: ${formatList(unknown)}.`,
  ].flatMap((sentence) => (sentence ? paragraph(sentence) : []));
}

/** One for each kind, with every item. */
export function itemSections(inventory: Inventory, weighing: Weighing, extras: Extras): Line[][] {
  const rowOf = ({ item, enabled, upfront, note }: ItemEntry): Row => {
    const later = extras.later.get(item.id);
    const loads = item.later && (later || !upfront) ? `${later ? formatTokens(later) : 'loads'} ${item.later}` : '';
    return {
      cells: ['', enabled ? 'on' : 'off', shownName(inventory, item), countOf(upfront)],
      cost: upfront,
      note: [useOf(inventory, item, extras), enabled && loads, note].filter(Boolean).join('; '),
      style: enabled ? undefined : 'faint',
    };
  };
  return itemsByKind(inventory, weighing).map(([kind, entries]) => {
    const note = ITEM_LABELS[kind].needsSession ? undefined : inventory.itemNotes?.[kind];
    return [
      [styled('strong', ITEM_LABELS[kind].title), ` · ${sizeOfKind(kind, entries)}`],
      ...(note ? paragraph(note, undefined, '  ') : []),
      ...table({ titles: ['', '', ITEM_LABELS[kind].noun, 'up front'], numeric: [3] }, entries.map(rowOf)),
    ];
  });
}
