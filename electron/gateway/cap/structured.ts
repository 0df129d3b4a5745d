// Claude Code gives a model the structured content in place of the text, so it is cut too, and carries its own note.

import { type Schema, Validator } from '@cfworker/json-schema';
import { isObject, isString, valueAt } from '../../base/json.ts';
import { unlessSlow } from '../../base/watchdog.ts';
import { scanValue } from '../../files/jsonc/scan.ts';
import { shapeOf } from '../../slim/schemas/shape.ts';
import { type Span, withTextAt } from '../messages/json-text.ts';
import { cutText } from './content.ts';
import { type Gap, gapIn, type Keep } from './gap.ts';
import { JsonCutter } from './json-gap.ts';
import type { Limit } from './limit.ts';

const NOTE_KEY = 'tare_cut';
/** How many strings are tried as the place for a note, where the schema takes no further key. */
const MOST_PLACES = 20;
/** A schema's patterns and references can stall, and every other message waits meanwhile. */
const PATIENCE_MS = 1000;
const BASE64_START = /^[A-Za-z\d+/\n]{120}/;

export interface Structured {
  value: unknown;
  written(): string;
  /** The tool's output schema, if it has one. */
  schema: unknown;
  /** The result's blocks, whose images it may repeat. */
  blocks: unknown[];
}

function* objectsIn(value: unknown): Generator<object> {
  const open = [value];
  while (open.length > 0) {
    const next = open.pop();
    if (typeof next !== 'object' || next === null) continue;
    yield next;
    for (const inner of Object.values(next)) open.push(inner);
  }
}

/** Half an image is no image, and a model does not get one as text. */
function mediaTest({ value, blocks }: Structured): (text: string) => boolean {
  const media = new Set<unknown>();
  for (const object of objectsIn([value, blocks])) {
    const data = valueAt(object, 'data') ?? valueAt(object, 'blob');
    if (isString(valueAt(object, 'mimeType')) && isString(data) && BASE64_START.test(data)) media.add(data);
  }
  return (text) => (media.size > 0 && media.has(text)) || /^data:[\w/+.-]+;base64,/.test(text);
}

function validityUnder(schema: unknown): (json: string) => boolean {
  if (!isObject(schema)) return () => true;
  return (json) => {
    try {
      const draft = /draft-0\d/.test(String(schema.$schema)) ? '7' : '2020-12';
      // A copy, since the validator marks the schema that it is given.
      const validator = new Validator(structuredClone(schema) as Schema, draft);
      return unlessSlow(() => validator.validate(JSON.parse(json)).valid, PATIENCE_MS) === true;
    } catch {
      return false;
    }
  };
}

/** Each way to put a note into some JSON: under a key of its own, then at the end of each string near the gap. */
function* withNote(json: string, note: string, { from }: Gap): Generator<string> {
  if (json.startsWith('{')) yield withTextAt(json, [NOTE_KEY], JSON.stringify(note));
  const ends = stringValuesIn(json).map(({ end }) => end - 1);
  for (const end of ends.sort((a, b) => Math.abs(a - from) - Math.abs(b - from)).slice(0, MOST_PLACES))
    yield `${json.slice(0, end)} ${JSON.stringify(note).slice(1, -1)}${json.slice(end)}`;
}

function stringValuesIn(json: string): Span[] {
  const spans: Span[] = [];
  const colon = /\s*:/y;
  for (let start = json.indexOf('"'); start !== -1; ) {
    const { end } = scanValue(json, start);
    colon.lastIndex = end;
    if (!colon.test(json)) spans.push({ start, end });
    start = json.indexOf('"', end);
  }
  return spans;
}

export class StructuredCut {
  private readonly isMedia: (text: string) => boolean;
  private readonly isValid: (json: string) => boolean;

  constructor(
    private readonly content: Structured,
    private readonly limit: Limit,
  ) {
    this.isMedia = mediaTest(content);
    this.isValid = validityUnder(content.schema);
  }

  get isNeeded(): boolean {
    return !this.limit.allows(this.textOf(this.content.value));
  }

  /** Undefined where no cut is within the limit, valid, and able to say that it is one. */
  json(keep: Keep): string | undefined {
    const written = this.content.written();
    return this.inLongestString(written, keep) ?? this.inTheMiddle(written, keep);
  }

  /** As a model gets it. */
  private textOf(value: unknown): string {
    return JSON.stringify(value, (_key, inner) => (isString(inner) && this.isMedia(inner) ? '' : inner));
  }

  private sent(json: string): string {
    return this.textOf(JSON.parse(json));
  }

  private passes(json: string): boolean {
    return this.limit.allows(this.sent(json)) && this.isValid(json);
  }

  /** Where one string is nearly all of it, as a file's text is, all else stays, and that string is read as plain text. */
  private inLongestString(written: string, keep: Keep): string | undefined {
    const sizeOf = ({ start, end }: Span): number => end - start;
    const { start, end } = stringValuesIn(written).reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a), {
      start: 0,
      end: 0,
    });
    // No token of the rest is shorter than a character, so half of the room is left for the string.
    if (end === 0 || written.length - (end - start) > this.limit.tokens / 2) return undefined;
    const text: string = JSON.parse(written.slice(start, end));
    if (this.isMedia(text)) return undefined;
    const around = (cut: string): string => written.slice(0, start) + JSON.stringify(cut) + written.slice(end);
    const json = around(cutText(text, this.limit, keep, (cut) => this.sent(around(cut))));
    return this.passes(json) ? json : undefined;
  }

  private inTheMiddle(written: string, keep: Keep): string | undefined {
    const { schema } = this.content;
    const [cutter, shape] = [new JsonCutter(written, this.isMedia), isObject(schema) ? shapeOf(schema) : undefined];
    const noteFor = keep(written);
    const size = this.limit.largest(written.length, (size) => {
      const gap = gapIn(written, size);
      // A little more than the note takes in any of its places.
      return `${this.sent(cutter.without(gap, shape))},${JSON.stringify({ [NOTE_KEY]: noteFor(gap) })}`;
    });
    if (size === undefined) return undefined;
    const gap = gapIn(written, size);
    for (const json of withNote(cutter.without(gap, shape), noteFor(gap), gap)) if (this.passes(json)) return json;
    return undefined;
  }
}
