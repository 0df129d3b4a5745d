// The report of `tare measure`, for a terminal and as Markdown.
import { plainLine } from '../../../shared/inventory/format.ts';
import type { ServerMeasurement } from '../../features/measure/measurement.ts';
import { literal, prose, tableRow } from '../../features/report/markdown.ts';
import { paragraph } from '../terminal/prose.ts';
import type { Line } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { type Block, measureBlocks, type Phrase } from './measure-blocks.ts';

/** The second keeps a summary well under the 1 MB that GitHub takes. */
const MOST_TOOLS = { terminal: 20, markdown: 100 };

const plain = (phrases: readonly Phrase[]): string =>
  plainLine(phrases.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.quoted)).join(''));

function linesOf(block: Block): Line[] {
  if ('heading' in block) return ['', ...paragraph(plain(block.heading), 'strong')];
  if ('sentence' in block) return paragraph(plain(block.sentence), block.style);
  const rows = block.rows.map((row) => ({
    ...row,
    cells: row.cells.map((cell) => plain([cell])),
    note: plain(row.note ?? []),
  }));
  return table(block, rows);
}

export function measureLines(measurement: ServerMeasurement, showsAll: boolean): Line[] {
  const { details, verdicts } = measureBlocks(measurement, showsAll ? Infinity : MOST_TOOLS.terminal);
  return [...details, ...verdicts].flatMap(linesOf);
}

/** GitHub takes what stands between two dollar signs for a formula. */
const marked = (phrases: readonly Phrase[]): string =>
  phrases
    .map((phrase) => (typeof phrase === 'string' ? prose(phrase).replace(/\$\w+/g, literal) : literal(phrase.quoted)))
    .join('');

function markdownOf(block: Block): string {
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

/** The `failures` are on stderr too, but a job's summary has to say why it is no pass. */
export function measureMarkdown(
  measurement: ServerMeasurement,
  failures: readonly string[],
  showsAll: boolean,
): string {
  const { details, verdicts } = measureBlocks(measurement, showsAll ? Infinity : MOST_TOOLS.markdown);
  const unmeasured = failures.map((quoted): Block => ({ sentence: ['Not measured: ', { quoted }] }));
  const blocks = [...unmeasured, ...details.slice(0, 1), ...verdicts, ...details.slice(1)];
  return ["## The server's tools", ...blocks.map(markdownOf)].join('\n\n');
}
