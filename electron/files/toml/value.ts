// Writes a TOML value, and changes a written one item by item.
import { stringify } from 'smol-toml';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import { keyOf, sameJson } from '../edits/edits.ts';
import { hunksBetween } from '../edits/hunks.ts';
import { HEAD, indentOf, keysIn, lineEndOf, matchAt, valueTextAt } from './scan.ts';

/** One member of an array or an inline table. Its parts, in this order, are its text. */
interface Item {
  /** Space and comments. */
  lead: string;
  head: string;
  value: string;
  comma: string;
  /** Where it ends a line: its comment and the line end. */
  rest: string;
}

const GAP = /(?:\s|#[^\n]*)*/y;
const COMMA = /(?:\s|#[^\n]*\n)*,/y;
const LINE_END = /[ \t]*(?:#[^\n]*|\r)?\n/y;

const keyText = (keys: readonly string[]): string =>
  keys.map((key) => stringify({ [key]: 0 }).replace(/ = 0\s*$/, '')).join('.');

/** A table that holds just one thing is spelled with dots. */
export function pairText(keys: readonly string[], value: unknown): string {
  const [only, ...others] = isObject(value) ? Object.entries(value) : [];
  return only && others.length === 0 ? pairText([...keys, only[0]], only[1]) : `${keyText(keys)} = ${valueText(value)}`;
}

function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isObject(value)) return stringify({ v: value }).slice('v = '.length).trimEnd();
  const pairs = Object.entries(value).map(([key, item]) => `${keyText([key])} = ${valueText(item)}`);
  return pairs.length === 0 ? '{}' : `{ ${pairs.join(', ')} }`;
}

/** For each item of `after`, the index of the one in `before` that it is or replaces. */
export function originsOf(before: readonly unknown[], after: readonly unknown[]): (number | undefined)[] {
  const [old, now] = [before.map(keyOf), after.map(keyOf)];
  // Without what only one side has, the two are nearly always equal, however many items came or went.
  const common = (keys: string[], other: Set<string>): number[] =>
    keys.flatMap((key, index) => (other.has(key) ? [index] : []));
  const [from, to] = [common(old, new Set(now)), common(now, new Set(old))];
  const hunks = hunksBetween(
    from.map((index) => old[index]),
    to.map((index) => now[index]),
  );
  const origins: (number | undefined)[] = after.map(() => undefined);
  let [read, written] = [0, 0];
  for (const { at, removed, inserted } of [...hunks, { at: from.length, removed: 0, inserted: [] }]) {
    while (read < at) origins[to[written++] ?? 0] = from[read++];
    [read, written] = [read + removed, written + inserted.length];
  }
  const kept = new Set(origins);
  let next = 0;
  return origins.map((origin) => {
    const taken = origin ?? (next < before.length && !kept.has(next) ? next : undefined);
    if (taken !== undefined) next = taken + 1;
    return taken;
  });
}

/** An array or an inline table, built again from the items that stay and those that come. */
class Sequence {
  readonly items: Item[] = [];
  private readonly opening: string;
  private readonly closing: string;
  private readonly built: Item[] = [];
  /** Comments and indentation that removed items leave to the next. */
  private left = '';
  private indent: string;

  constructor(text: string) {
    this.opening = text.charAt(0) + matchAt(LINE_END, text, 1);
    let at = this.opening.length;
    const take = (part: string): string => {
      at += part.length;
      return part;
    };
    while (at + matchAt(GAP, text, at).length < text.length - 1) {
      const lead = take(matchAt(GAP, text, at));
      const head = take(text.startsWith('{') ? matchAt(HEAD, text, at) : '');
      const value = take(valueTextAt(text, at));
      const comma = take(matchAt(COMMA, text, at));
      this.items.push({ lead, head, value, comma, rest: take(matchAt(LINE_END, text, at)) });
    }
    this.closing = text.slice(at);
    this.indent = this.items[0]?.lead.replace(/^[\s\S]*\n/, '') ?? `${indentOf(this.closing)}  `;
  }

  keep(item: Item, value: string): void {
    // The first on a line takes the place of those that went, or makes room for one that came.
    const lead = this.lineEnd() ? item.lead : this.built.length === 0 ? this.firstLead() : item.lead || this.space();
    const isFirstNow = this.left !== '' && !this.left.endsWith('\n');
    this.push({ ...item, value, lead: this.left + (isFirstNow ? '' : lead) });
  }

  /** Its own line goes with it, comment and all. Comments on other lines stay. */
  drop({ lead, rest }: Item): void {
    const last = this.built.at(-1);
    if (this.lineEnd()) {
      const before = this.left !== '' && !this.left.endsWith('\n') ? this.left : this.left + lead;
      this.left = rest ? before.replace(/[ \t]*$/, '') : before;
    } else if (last && rest) last.rest = rest;
    else if (rest.includes('#')) this.left += rest;
  }

  add(text: string): void {
    const rest = this.lineEnd() ?? '';
    const lead = rest ? this.indent : this.built.length === 0 ? this.firstLead() : this.space();
    this.push({ lead: this.left.replace(/[ \t]*$/, '') + lead, head: '', value: text, comma: '', rest });
  }

  toString(): string {
    const trailing = this.items.at(-1)?.comma ?? (lineEndOf(this.opening) && this.opening.startsWith('[') ? ',' : '');
    const items = this.built.map(({ lead, head, value, comma, rest }, index) => {
      const wanted = index < this.built.length - 1 || trailing;
      return lead + head + value + (wanted ? comma || ',' : comma.slice(0, -1)) + rest;
    });
    const padding = this.items.length === 0 && items.length > 0 && this.closing === '}' ? ' ' : '';
    const closing = items.length === 0 && !this.lineEnd() ? this.closing.trimStart() : this.closing;
    return this.opening + items.join('') + this.left + padding + closing;
  }

  private push(item: Item): void {
    if (this.lineEnd()) this.indent = item.lead.replace(/^[\s\S]*\n/, '');
    this.built.push(item);
    this.left = '';
  }

  /** Set where what has been built so far ends a line. */
  private lineEnd(): string | undefined {
    return lineEndOf(this.built.at(-1)?.rest ?? this.opening);
  }

  private firstLead(): string {
    return this.items[0]?.lead ?? (this.opening === '{' ? ' ' : '');
  }

  private space(): string {
    const [first, second] = this.items;
    return second && !first?.rest ? second.lead : ' ';
  }
}

function editedArray(sequence: Sequence, before: unknown[], after: unknown[]): void {
  let next = 0;
  const dropUpTo = (end: number): void => {
    for (const item of sequence.items.slice(next, end)) sequence.drop(item);
    next = end + 1;
  };
  for (const [index, origin] of originsOf(before, after).entries()) {
    const item = origin === undefined ? undefined : sequence.items[origin];
    if (origin === undefined || !item) sequence.add(valueText(after[index]));
    else {
      dropUpTo(origin);
      sequence.keep(item, editedValue(item.value, before[origin], after[index]));
    }
  }
  dropUpTo(before.length);
}

function editedTable(sequence: Sequence, before: JsonObject, after: JsonObject): void {
  const written = new Set<string>();
  for (const item of sequence.items) {
    const keys = keysIn(item.head);
    const value = valueAt(after, ...keys);
    written.add(keyOf(keys));
    if (value === undefined) sequence.drop(item);
    else sequence.keep(item, editedValue(item.value, valueAt(before, ...keys), value));
  }
  const addNew = (table: JsonObject, prefix: string[]): void => {
    for (const [key, value] of Object.entries(table)) {
      const keys = [...prefix, key];
      if (written.has(keyOf(keys))) continue;
      if (isObject(value) && isObject(valueAt(before, ...keys))) addNew(value, keys);
      else sequence.add(pairText(keys, value));
    }
  };
  addNew(after, []);
}

/** `text` spells `before`. Whatever stays keeps its spelling, and so the type that JSON could not hold. */
export function editedValue(text: string, before: unknown, after: unknown): string {
  if (sameJson(before, after)) return text;
  const areArrays = Array.isArray(before) && Array.isArray(after);
  if (!areArrays && !(isObject(before) && isObject(after))) return valueText(after);
  const sequence = new Sequence(text);
  if (areArrays) editedArray(sequence, before, after);
  else if (isObject(before) && isObject(after)) editedTable(sequence, before, after);
  return sequence.toString();
}
