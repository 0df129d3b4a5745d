// A TOML text as its lines, and as the tables that they make.
import { HEAD, HEADER, keysIn, matchAt, REST_OF_LINE, valueTextAt } from './scan.ts';

/** A pair whose value spans several lines is one `Line`. Its three parts together are its text. */
export interface Line {
  kind: 'blank' | 'comment' | 'header' | 'pair';
  index: number;
  head: string;
  value: string;
  /** With the line end. */
  rest: string;
}

export interface Table {
  kind: 'table';
  keys: string[];
  children: Map<string, Part>;
  /** Its header and pairs, and those of all that is in it. */
  lines: Line[];
  /** The line after which a pair of its own can go, and the keys that such a pair starts with. */
  end?: { line: Line; prefix: string[] };
}

export type Part = Table | { kind: 'tables'; items: Table[] } | { kind: 'pair'; line: Line };

export interface Layout {
  lines: Line[];
  root: Table;
}

export const textOf = ({ head, value, rest }: Line): string => head + value + rest;

const newTable = (keys: string[]): Table => ({ kind: 'table', keys, children: new Map(), lines: [] });

function lineAt(text: string, at: number, index: number): Line {
  const header = matchAt(HEADER, text, at);
  const head = header || matchAt(HEAD, text, at);
  const value = head && !header ? valueTextAt(text, at + head.length) : '';
  const rest = matchAt(REST_OF_LINE, text, at + head.length + value.length);
  const kind = header ? 'header' : head ? 'pair' : rest.includes('#') ? 'comment' : 'blank';
  return { kind, index, head, value, rest };
}

/** In an array of tables, a header means the last so far. With `another`, it starts the next. */
function tableIn(parent: Table, key: string, another: boolean): Table {
  const keys = [...parent.keys, key];
  const part = parent.children.get(key) ?? (another ? { kind: 'tables', items: [] } : newTable(keys));
  parent.children.set(key, part);
  if (part.kind === 'table') return part;
  const items = part.kind === 'tables' ? part.items : [];
  const table = (another ? undefined : items.at(-1)) ?? newTable(keys);
  if (another) items.push(table);
  return table;
}

/** The tables that `keys` lead through, from `start` itself on. */
function tablesAlong(start: Table, keys: string[], another = false): Table[] {
  const tables = [start];
  for (const [index, key] of keys.entries())
    tables.push(tableIn(tables[index] ?? start, key, another && index === keys.length - 1));
  return tables;
}

export function layoutOf(text: string): Layout {
  const [lines, root]: [Line[], Table] = [[], newTable([])];
  let section = [root];
  for (let at = 0; at < text.length; ) {
    const line = lineAt(text, at, lines.length);
    lines.push(line);
    at += line.head.length + line.value.length + line.rest.length;
    if (!line.head) continue;
    const keys = keysIn(line.head);
    if (line.kind === 'header') section = tablesAlong(root, keys, /^\s*\[\[/.test(line.head));
    const dotted = tablesAlong(section.at(-1) ?? root, line.kind === 'pair' ? keys.slice(0, -1) : []);
    for (const [depth, table] of dotted.entries()) table.end = { line, prefix: keys.slice(0, depth) };
    for (const table of [...section, ...dotted.slice(1)]) table.lines.push(line);
    if (line.kind === 'pair') dotted.at(-1)?.children.set(keys.at(-1) ?? '', { kind: 'pair', line });
  }
  return { lines, root };
}

const linesOf = (part: Part): Line[] =>
  part.kind === 'pair' ? [part.line] : part.kind === 'table' ? part.lines : part.items.flatMap(({ lines }) => lines);

/** Undefined where there is nothing, or only something inside a value. */
export function partAt({ root }: Layout, path: readonly string[]): Part | undefined {
  return path.reduce<Part | undefined>(
    (part, key) => (part?.kind === 'table' ? part.children.get(key) : undefined),
    root,
  );
}

const DISABLED_HEADER = /^\s*#+\s*\[\[?[^\]]+\]\]?\s*(?:#|$)/;
/** A line that has been commented out, or a directive such as `#:schema`, says nothing of what stands under it. */
const NO_REMARK = new RegExp(`${DISABLED_HEADER.source}|${/^\s*#+\s*[\w."'-]+\s*=|^\s*#+\s*[\]}]|^#:/.source}`);

/** The index of the first of the comments that stand directly above a line, else its own. */
export function startOf({ lines }: Layout, { index }: Line): number {
  let start = index;
  while (lines[start - 1]?.kind === 'comment' && !NO_REMARK.test(lines[start - 1]?.rest ?? '')) start -= 1;
  return start;
}

/** Past the last pair under a header, and past the comments directly below that which are not about the next table. */
function endOf(layout: Layout, header: Line): number {
  const { lines } = layout;
  let [end, next] = [header.index + 1, header.index + 1];
  for (; next < lines.length && lines[next]?.kind !== 'header'; next += 1) if (lines[next]?.head) end = next + 1;
  const following = lines[next];
  const limit = following ? startOf(layout, following) : next;
  while (end < limit && lines[end]?.kind === 'comment' && !DISABLED_HEADER.test(lines[end]?.rest ?? '')) end += 1;
  return end;
}

/** A part's lines in runs, with the comments that are about it and the blank lines between them. */
export function runsOf(layout: Layout, part: Part): Line[][] {
  const spans: { start: number; end: number }[] = [];
  for (const line of linesOf(part)) {
    const last = spans.at(-1);
    if (last && line.index < last.end) continue;
    const span = { start: startOf(layout, line), end: line.kind === 'header' ? endOf(layout, line) : line.index + 1 };
    if (last && layout.lines.slice(last.end, span.start).every(({ kind }) => kind === 'blank')) last.end = span.end;
    else spans.push(span);
  }
  return spans.map(({ start, end }) => layout.lines.slice(start, end));
}
