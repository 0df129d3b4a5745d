import { ROW_TITLES } from '../../../shared/base/rows.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatPlace, formatServerState, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import { toolsOf } from '../../../shared/inventory/tool-index.ts';
import type { Weighing } from '../../../shared/totals/totals.ts';
import { clientTitle, headline } from './headline.ts';
import { countOf, entriesOf, sizeOf } from './parts.ts';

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
const literal = (text: string): string => plainLine(text).trim().split('|').map(codeSpan).join('\\|');

/** Tare's own sentences, which may quote a setting. */
const prose = (text: string): string => plainLine(text).replace(/[\\`*_[\]<>&|~#]/g, '\\$&');

const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function section(inventory: Inventory, server: string | null, weighing: Weighing, state?: string): string[] {
  const rows = entriesOf(toolsOf(inventory, server), weighing).map(({ tool, sent, tokens, upfront, note }) =>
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

export function reportMarkdown(inventory: Inventory, now: number): string {
  const weighing = weighSaved(inventory);
  const blocks = [
    `# Tools of ${prose(clientTitle(inventory))}`,
    `In ${literal(inventory.project)}, on ${new Date(now).toISOString().slice(0, 10)}.`,
    ...headline(inventory, weighing).map(prose),
    ...inventory.problems.map((problem) => `Problem: ${literal(`${formatPlace(problem)}: ${problem.message}`)}`),
    ...inventory.servers.flatMap((server) => section(inventory, server.name, weighing, formatServerState(server, now))),
    ...section(inventory, null, weighing),
  ];
  return `${blocks.join('\n\n')}\n`;
}
