import type { Shape } from '../../slim/schemas/shape.ts';
import { partsOf, type Span } from '../messages/json-text.ts';
import type { Gap } from './gap.ts';
import { whole } from './limit.ts';

/** In characters. A shorter string is likely a name, an id or a choice, of which half would mislead. */
const SHORT = 120;

interface Part {
  /** As written, with its colon. Empty in a list. */
  label: string;
  name?: string;
  value: Span;
}

/** Leaves a stretch out of some JSON so that the rest is still JSON, with its numbers as they were written. */
export class JsonCutter {
  /** By where each list or object starts, since several gaps are tried. */
  private readonly known = new Map<number, Part[]>();

  constructor(
    private readonly json: string,
    private readonly isMedia: (text: string) => boolean,
  ) {}

  /** Members that `shape` requires stay, as small as they can be. */
  without(gap: Gap, shape: Shape | undefined, span: Span = { start: 0, end: this.json.length }): string {
    const text = this.json.slice(span.start, span.end);
    if (span.end <= gap.from || span.start >= gap.to) return text;
    if (text[0] === '"') return this.shortened(text, gap.from - span.start, span.end - gap.to);
    if (text[0] !== '{' && text[0] !== '[') return text;
    const left = this.partsIn(span)
      .filter(({ name, value }) => value.start < gap.from || value.end > gap.to || (name && shape?.required.has(name)))
      .map(({ label, name, value }) => {
        const inner = name === undefined ? shape?.items : shape?.fields.get(name);
        return label + this.without(gap, inner, value);
      });
    return `${text[0]}${left.join(',')}${text.at(-1)}`;
  }

  private shortened(written: string, head: number, tail: number): string {
    const text: string = JSON.parse(written);
    if (text.length <= SHORT || this.isMedia(text)) return written;
    // Escapes make the written form the longer one.
    const scaled = (size: number): number => Math.floor((Math.max(size, 0) * text.length) / written.length);
    const [from, to] = [whole(text, scaled(head)), whole(text, text.length - scaled(tail))];
    return JSON.stringify(`${text.slice(0, from)}…${text.slice(to)}`);
  }

  private partsIn({ start, end }: Span): Part[] {
    const known = this.known.get(start);
    if (known) return known;
    const spans = partsOf(this.json.slice(start, end)).map((part) => ({
      start: start + part.start,
      end: start + part.end,
    }));
    const parts = spans.flatMap((value, index): Part[] => {
      if (this.json[start] === '[') return [{ label: '', value }];
      const key = index % 2 === 1 ? spans[index - 1] : undefined;
      const label = key && this.json.slice(key.start, key.end);
      return label ? [{ label: `${label}:`, name: JSON.parse(label), value }] : [];
    });
    this.known.set(start, parts);
    return parts;
  }
}
