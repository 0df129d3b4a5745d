// The parts of a report that is laid out both for a terminal and as Markdown.
import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import { literal, prose, tableRow } from '../../features/report/markdown.ts';
import { paragraph } from '../terminal/prose.ts';
import type { Line, Style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

/** Text that is not Tare's own travels apart, so that no format takes it for markup. */
export type Phrase = string | { quoted: string };

export interface BlockRow {
  cells: Phrase[];
  cost?: number | null;
  note?: Phrase[];
  style?: Style;
}

export type Block =
  | { heading: Phrase[] }
  | { sentence: Phrase[]; style?: Style }
  | { titles: string[]; numeric: number[]; noteTitle?: string; rows: BlockRow[] };

export const signed = (tokens: number): string => `${tokens > 0 ? '+' : ''}${formatCount(tokens)}`;

const plain = (phrases: readonly Phrase[]): string =>
  plainLine(phrases.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.quoted)).join(''));

export function blockLines(block: Block): Line[] {
  if ('heading' in block) return ['', ...paragraph(plain(block.heading), 'strong')];
  if ('sentence' in block) return paragraph(plain(block.sentence), block.style);
  const rows = block.rows.map((row) => ({
    ...row,
    cells: row.cells.map((cell) => plain([cell])),
    note: plain(row.note ?? []),
  }));
  return table(block, rows);
}

/** GitHub takes what stands between two dollar signs for a formula. */
const marked = (phrases: readonly Phrase[]): string =>
  phrases
    .map((phrase) => (typeof phrase === 'string' ? prose(phrase).replace(/\$\w+/g, literal) : literal(phrase.quoted)))
    .join('');

export function blockMarkdown(block: Block): string {
  if ('heading' in block) return `### ${marked(block.heading)}`;
  if ('sentence' in block) return block.style === 'bad' ? `**${marked(block.sentence)}**` : marked(block.sentence);
  const { titles, numeric, noteTitle = '', rows } = block;
  const hasNotes = rows.some(({ note }) => note?.length);
  const heads = hasNotes ? [...titles, noteTitle] : titles;
  const body = rows.map(({ cells, note = [] }) => [
    ...titles.map((_, column) => marked([cells[column] ?? ''])),
    ...(hasNotes ? [marked(note)] : []),
  ]);
  const rule = heads.map((_, column) => (numeric.includes(column) ? '--:' : '---'));
  return [heads.map(prose), rule, ...body].map(tableRow).join('\n');
}
