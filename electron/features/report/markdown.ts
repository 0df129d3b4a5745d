import { ROW_TITLES } from '../../../shared/base/rows.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatPlace, formatServerState, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type ItemKind } from '../../../shared/inventory/items.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import { requestParts } from '../../../shared/totals/parts.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { clientTitle, headline } from './headline.ts';
import { countOf, exportedEntriesOf, sizeOf } from './parts.ts';
import { type ItemEntry, itemsByKind, requestSentences, sizeOfKind } from './request.ts';

function codeSpan(text: string): string {
  if (text.trim() === '') return text;
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? ' ' : '';
  return fence + padding + text + padding + fence;
}

/**
 * Others' text. Escapes alone would leave addresses and mentions, which forges turn into links.
 * A bar goes outside the span, since renderers disagree on one inside a table's cell.
 */
export const literal = (text: string): string => plainLine(text).trim().split('|').map(codeSpan).join('\\|');

/** Tare's own sentences, which may quote a setting. */
export const prose = (text: string): string => plainLine(text).replace(/[\\`*_[\]<>&|~#]/g, '\\$&');

export const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function section(inventory: Inventory, server: string | null, weighing: Weighing, state?: string): string[] {
  const rows = exportedEntriesOf(toolsOf(inventory, server), weighing).map(({ tool, sent, tokens, upfront, note }) =>
    tableRow([
      literal(tool.name),
      sent ? 'on' : 'off',
      ROW_TITLES[tool.row],
      countOf(tokens),
      countOf(upfront),
      literal(tool.summary),
      literal(note),
    ]),
  );
  const head = [
    tableRow(['Tool', 'State', 'Row', 'Tokens', 'Up front', 'Summary', 'Note']),
    '|---|---|---|--:|--:|---|---|',
  ];
  return [
    `## ${server === null ? 'Built in' : literal(server)}`,
    prose([state, sizeOf(inventory, server, weighing)].filter(Boolean).join(' · ')),
    ...(rows.length > 0 ? [[...head, ...rows].join('\n')] : []),
  ];
}

const partsTable = (inventory: Inventory, weighing: Weighing): string =>
  [
    tableRow(['Part', 'Tokens']),
    '|---|--:|',
    ...requestParts(inventory, weighing).map(({ title, tokens }) => tableRow([prose(title), countOf(tokens)])),
  ].join('\n');

function itemSection([kind, entries]: [ItemKind, ItemEntry[]]): string[] {
  const rows = entries.map(({ item: { name, later = '', summary }, enabled, tokens, upfront, note }) =>
    tableRow([
      literal(name),
      enabled ? 'on' : 'off',
      countOf(tokens),
      countOf(upfront),
      ...[later, summary, note].map(literal),
    ]),
  );
  const head = [
    tableRow(['Name', 'State', 'Tokens', 'Up front', 'More loads', 'Summary', 'Note']),
    '|---|---|--:|--:|---|---|---|',
  ];
  return [`## ${prose(ITEM_LABELS[kind].title)}`, prose(sizeOfKind(kind, entries)), [...head, ...rows].join('\n')];
}

export function reportMarkdown(inventory: Inventory, now: number): string {
  const weighing = weighSaved(inventory);
  const blocks = [
    `# Tools of ${prose(clientTitle(inventory))}`,
    `In ${literal(inventory.project)}, on ${new Date(now).toISOString().slice(0, 10)}.`,
    ...requestSentences(inventory, weighing).map(prose),
    ...(inventory.unverified ? [] : [partsTable(inventory, weighing)]),
    ...headline(inventory, weighing).map(prose),
    ...inventory.problems.map((problem) => `Problem: ${literal(`${formatPlace(problem)}: ${problem.message}`)}`),
    ...inventory.servers.flatMap((server) => section(inventory, server.name, weighing, formatServerState(server, now))),
    ...section(inventory, null, weighing),
    ...itemsByKind(inventory, weighing).flatMap(itemSection),
  ];
  return `${blocks.join('\n\n')}\n`;
}
