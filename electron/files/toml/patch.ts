// Brings a TOML text to a new value. Only the lines that differ are touched, and each keeps its own line end.
import { stringify } from 'smol-toml';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import { keyOf, sameJson } from '../edits/edits.ts';
import type { JsonPath } from '../jsonc/document.ts';
import { type Layout, type Line, layoutOf, type Part, partAt, runsOf, startOf, type Table, textOf } from './lines.ts';
import { indentOf, lineEndOf } from './scan.ts';
import { editedValue, originsOf, pairText } from './value.ts';

/** Tables this near the top get a header of their own, as people write them. */
const HEADED_DEPTH = 2;

export const sectionText = (keys: JsonPath, value: unknown): string =>
  `${stringify(keys.reduceRight((inner, key) => ({ [key]: inner }), value)).trim()}\n`;

const isTables = (value: unknown): value is JsonObject[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

/** What goes in after one line. Pairs come first, since a header would take them into its table. */
interface Additions {
  pairs: string[];
  sections: string[];
}

class Patcher {
  private readonly withComments: ReadonlySet<string>;
  private readonly removed = new Set<Line>();
  /** By the index of the line that they follow. */
  private readonly additions = new Map<number, Additions>();

  constructor(
    private readonly layout: Layout,
    withComments: readonly JsonPath[],
  ) {
    this.withComments = new Set(withComments.map(keyOf));
  }

  patchTable(table: Table, before: unknown, after: JsonObject, inArray = false): void {
    for (const [key, part] of table.children) {
      const [old, now] = [valueAt(before, key), valueAt(after, key)];
      if (sameJson(old, now)) continue;
      if (part.kind === 'pair' && now !== undefined) part.line.value = editedValue(part.line.value, old, now);
      else if (part.kind === 'table' && isObject(now)) this.patchTable(part, old, now, inArray);
      else if (part.kind === 'tables' && isTables(old) && isTables(now)) this.patchTables(part.items, old, now);
      else {
        this.remove(part, [...table.keys, key]);
        if (now !== undefined) this.add(table, key, now, inArray);
      }
    }
    for (const [key, value] of Object.entries(after))
      if (!table.children.has(key)) this.add(table, key, value, inArray);
  }

  appendSection(text: string): void {
    this.after(this.layout.lines.length).sections.push(text);
  }

  toString(): string {
    const { lines } = this.layout;
    const pieces: string[] = [];
    const endsInGap = (): boolean => (pieces.at(-1) ?? '').trim() === '';
    let lineEnd = lineEndOf(lines[0]?.rest ?? '') ?? '\n';
    // A table that goes takes one of the blank lines around it along.
    let isGapSpare = false;
    const write = (text: string): void => {
      if (!(isGapSpare && text.trim() === '' && endsInGap())) pieces.push(text);
      isGapSpare = false;
    };
    for (let index = -1; index <= lines.length; index += 1) {
      const line = lines[index];
      lineEnd = lineEndOf(line?.rest ?? '') ?? lineEnd;
      if (line && !this.removed.has(line)) write(textOf(line));
      else if (line?.kind === 'header') isGapSpare = true;
      const { pairs = [], sections = [] } = this.additions.get(index) ?? {};
      for (const pair of pairs) write(pair + lineEnd);
      for (const section of sections) {
        if (pieces.length > 0) write(lineEnd);
        write(section.replace(/\r?\n/g, lineEnd));
      }
    }
    if (isGapSpare && endsInGap()) pieces.pop();
    return pieces.join('');
  }

  private patchTables(items: Table[], before: JsonObject[], after: JsonObject[]): void {
    const origins = originsOf(before, after);
    const [first] = items[0]?.lines ?? [];
    let place = first ? startOf(this.layout, first) - 1 : -1;
    for (const [index, value] of after.entries()) {
      const origin = origins[index] ?? -1;
      const item = items[origin];
      if (item) {
        this.patchTable(item, before[origin], value, true);
        place = item.lines.at(-1)?.index ?? place;
      } else this.after(place).sections.push(sectionText(items[0]?.keys ?? [], [value]));
    }
    const kept = new Set(origins);
    for (const [index, item] of items.entries()) if (!kept.has(index)) this.remove(item, item.keys);
  }

  private add(table: Table, key: string, value: unknown, inArray: boolean): void {
    const keys = [...table.keys, key];
    const { end, lines } = table;
    if (isObject(value) && keys.length <= HEADED_DEPTH && !inArray) this.appendSection(sectionText(keys, value));
    else if (end) {
      const indent = end.line.kind === 'pair' ? indentOf(end.line.head) : '';
      this.after(end.line.index).pairs.push(indent + pairText([...end.prefix, key], value));
    } else if (table.keys.length === 0) {
      const place = lines[0] ? startOf(this.layout, lines[0]) : this.layout.lines.length;
      this.after(place - 1).pairs.push(pairText(keys, value));
    } else {
      // Only headers of tables within it have named this one so far.
      const { sections } = this.after(lines.at(-1)?.index ?? -1);
      const header = sectionText(table.keys, {});
      const own = sections.findIndex((section) => section.startsWith(header));
      if (isObject(value)) sections.push(sectionText(keys, value));
      else if (own === -1) sections.push(`${header}${pairText([key], value)}\n`);
      else sections[own] += `${pairText([key], value)}\n`;
    }
  }

  private remove(part: Part, keys: JsonPath): void {
    if (this.withComments.has(keyOf(keys))) {
      for (const line of runsOf(this.layout, part).flat()) this.removed.add(line);
      return;
    }
    if (part.kind === 'table') for (const [key, inner] of part.children) this.remove(inner, [...keys, key]);
    for (const line of runsOf(this.layout, part).flat()) if (line.kind !== 'comment') this.removed.add(line);
  }

  private after(index: number): Additions {
    const additions = this.additions.get(index) ?? { pairs: [], sections: [] };
    this.additions.set(index, additions);
    return additions;
  }
}

/** A text that ends without a line end is given one for the work, and ends without one again. */
function patching(
  text: string,
  withComments: readonly JsonPath[],
  work: (patcher: Patcher, root: Table) => void,
): string {
  const isOpen = text !== '' && !text.endsWith('\n');
  const lineEnd = text[text.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  const layout = layoutOf(isOpen ? text + lineEnd : text);
  const patcher = new Patcher(layout, withComments);
  work(patcher, layout.root);
  return isOpen ? patcher.toString().replace(/\r?\n$/, '') : patcher.toString();
}

/** `text` spells `before`. What goes from one of the paths in `withComments` takes its comments along. */
export const patchToml = (
  text: string,
  before: JsonObject,
  after: JsonObject,
  withComments: readonly JsonPath[],
): string => patching(text, withComments, (patcher, root) => patcher.patchTable(root, before, after));

/** Before the table at `next` and its comments, if that has a header, and else last. */
export function withSection(text: string, section: string, next?: JsonPath): string {
  const layout = layoutOf(text);
  const part = next && partAt(layout, next);
  const header = part?.kind === 'table' ? part.lines[0] : undefined;
  if (header?.kind !== 'header') return patching(text, [], (patcher) => patcher.appendSection(section));
  const spaced = `${section}\n`.replace(/\r?\n/g, lineEndOf(header.rest) ?? '\n');
  return layout.lines.map(textOf).toSpliced(startOf(layout, header), 0, spaced).join('');
}
