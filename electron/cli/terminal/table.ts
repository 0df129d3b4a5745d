import { plainLine } from '../../../shared/inventory/format.ts';
import { columnsOf } from './screen.ts';
import { type Line, type Span, type Style, styled, textOf, withText } from './style.ts';
import { shortened, widthOf, wrapped } from './width.ts';

const GAP = '  ';
const BAR = { widest: 24, wanted: 10, narrowest: 6 };
/** For a column of text. A cell may be wider, and then has a line to itself. */
const TEXT = { widest: 64, besideBars: 26, narrowest: 9 };
/** With less room beside its row, a note goes under it. */
const NARROWEST_NOTE = 28;
const NOTE_INDENT = 7;

export interface Row {
  cells: readonly Span[];
  /** What the cost bar stands for. The largest in the table fills the column. */
  cost?: number | null;
  /** Comes last, and takes as many lines as it needs. */
  note?: string;
  /** For the bar, and for cells that have none of their own. */
  style?: Style;
}

export interface Shape {
  /** No title, no heading. */
  titles?: readonly string[];
  noteTitle?: string;
  /** These columns line up on the right, and are never narrowed. */
  numeric?: readonly number[];
}

/** In half columns. What costs anything has a bar. */
function barOf(share: number, width: number): string {
  const halves = share > 0 ? Math.max(1, Math.round(Math.min(share, 1) * width * 2)) : 0;
  return '━'.repeat(halves >> 1) + (halves % 2 === 1 ? '╸' : '');
}

/** How much of a whole is taken. Only on a terminal. */
export function gauge(share: number, style: Style): Line[] {
  const columns = columnsOf(process.stdout);
  if (columns === null) return [];
  const width = Math.min(columns, 72);
  const taken = barOf(share, width);
  return [[styled(style, taken), styled('faint', '─'.repeat(width - taken.length))]];
}

const sumOf = (widths: readonly number[]): number => widths.reduce((sum, width) => sum + width + GAP.length, 0);

/** Takes from the widest column of text until the cells fit in `room`, or none is wider than `least`. */
function narrow(widths: number[], numeric: readonly number[], room: number, least: number): void {
  while (sumOf(widths) - GAP.length > room) {
    const ofText = widths.map((width, column) => (numeric.includes(column) ? 0 : width));
    const widest = Math.max(...ofText);
    if (widest <= least) return;
    widths[ofText.indexOf(widest)] = widest - 1;
  }
}

interface Layout {
  /** The terminal's. Null in a pipe. */
  columns: number | null;
  widths: number[];
  numeric: readonly number[];
  /** 0 where there are no bars. */
  barWidth: number;
  highestCost: number;
}

function layoutOf(rows: readonly Row[], numeric: readonly number[], columns: number | null): Layout {
  const widths: number[] = [];
  let [highestCost, longestNote] = [0, 0];
  for (const { cells, cost, note = '' } of rows) {
    for (const [column, cell] of cells.entries()) {
      const width = widthOf(plainLine(textOf(cell)));
      widths[column] = Math.max(widths[column] ?? 0, width > TEXT.widest ? 0 : width);
    }
    [highestCost, longestNote] = [Math.max(highestCost, cost ?? 0), Math.max(longestNote, note.length)];
  }
  if (columns === null) return { columns, widths, numeric, barWidth: 0, highestCost };
  if (highestCost > 0) narrow(widths, numeric, columns - BAR.wanted - GAP.length, TEXT.besideBars);
  narrow(widths, numeric, columns, TEXT.narrowest);
  const room = columns - sumOf(widths);
  const besideNotes = room - (longestNote === 0 ? 0 : Math.min(longestNote, NARROWEST_NOTE) + GAP.length);
  const forBars = Math.min(BAR.widest, besideNotes < BAR.wanted ? room : besideNotes);
  return { columns, widths, numeric, barWidth: highestCost > 0 && forBars >= BAR.narrowest ? forBars : 0, highestCost };
}

const trimmed = (spans: readonly Span[]): Span[] =>
  spans.slice(0, spans.findLastIndex((span) => textOf(span).trim() !== '') + 1);

/** `spans` is padded up to where a note starts. `above` has a line for each cell that is too wide for its column. */
function cellsOf({ cells, cost, style }: Row, layout: Layout): { above: Line[]; spans: Span[] } {
  const { columns, widths, numeric, barWidth, highestCost } = layout;
  const above: Line[] = [];
  let spans: Span[] = [];
  for (const [column, width] of widths.entries()) {
    const given = cells[column] ?? '';
    const cell = typeof given === 'string' ? styled(style, given) : given;
    const text = plainLine(textOf(cell));
    if (columns !== null && widthOf(text) > width) {
      above.push([...spans, withText(cell, shortened(text, columns - sumOf(widths.slice(0, column))))]);
      spans = [' '.repeat(sumOf(widths.slice(0, column + 1)))];
    } else {
      const [span, padding] = [withText(cell, text), ' '.repeat(Math.max(0, width - widthOf(text)))];
      spans.push(...(numeric.includes(column) ? [padding, span, GAP] : [span, padding + GAP]));
    }
  }
  if (barWidth === 0) return { above, spans };
  const bar = barOf((cost ?? 0) / highestCost, barWidth);
  return { above, spans: [...spans, styled(style ?? 'accent', bar), ' '.repeat(barWidth - bar.length) + GAP] };
}

function linesOf(row: Row, layout: Layout, isHeading: boolean): Line[] {
  const { columns, widths, barWidth } = layout;
  const [{ above, spans }, note] = [cellsOf(row, layout), plainLine(row.note ?? '')];
  if (columns === null) return [trimmed([...spans, note])];
  const noteAt = sumOf(barWidth > 0 ? [...widths, barWidth] : widths);
  const isBeside = columns - noteAt >= (isHeading ? NARROWEST_NOTE : Math.min(widthOf(note), NARROWEST_NOTE));
  if (note === '' || (isHeading && !isBeside)) return [...above, trimmed(spans)];
  const indent = ' '.repeat(isBeside ? noteAt : NOTE_INDENT);
  const [first = '', ...rest] = wrapped(note, columns - indent.length).map((part) => styled('faint', part));
  const start = isBeside ? [[...spans, first]] : [trimmed(spans), [indent, first]];
  return [...above, ...start, ...rest.map((part) => [indent, part])];
}

/**
 * Lays out columns that suit all of `rows`, and gives the way to print any of them under the heading.
 * In a pipe, with `columns` null, there are no bars, and each row is whole and on one line.
 */
export function layOut(
  { titles, noteTitle, numeric = [] }: Shape,
  rows: readonly Row[],
  columns = columnsOf(process.stdout),
): (some: readonly Row[]) => Line[] {
  const heading: Row[] = titles ? [{ cells: titles, note: noteTitle, style: 'faint' }] : [];
  const layout = layoutOf([...heading, ...rows], numeric, columns);
  return (some) =>
    some.length === 0 ? [] : [...heading, ...some].flatMap((row) => linesOf(row, layout, row === heading[0]));
}

export const table = (shape: Shape, rows: readonly Row[]): Line[] => layOut(shape, rows)(rows);
