// Finds each item in a request: by its text, else by its name in one of the client's lists, else line by line.
import { type ItemRef, itemId } from '../../../shared/inventory/items.ts';
import type { Size } from '../../base/counters/counter.ts';
import { isString } from '../../base/json.ts';
import type { Sent, SentEntry } from '../../clients/kit/verify/request.ts';
import type { Awaited, Pieces } from './copied-items.ts';

export interface Sighting {
  /** The client's own wording around a text is taken as measured. */
  pieces: Pieces;
  within?: string;
}

export interface Sightings {
  /** Null for one that is not there. One that nothing could single out has no entry. */
  of: Map<Awaited, Sighting | null>;
  /** Listed, and unknown to Tare. */
  strangers: (ItemRef & Sighting)[];
}

const LISTED = ['skill', 'subagent'];

const textsOf = ({ pieces }: Awaited): string[] => pieces.filter(isString);
const sizesOf = ({ pieces }: Awaited): Size[] => pieces.filter((piece) => typeof piece !== 'string');
const lengthOf = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);
const sightingOf = ({ text, inTool }: SentEntry): Sighting => ({ pieces: [text], within: inTool });

/** What is found is taken out, so that no text is found twice. */
class Remainder {
  /** By the built-in whose definition it is. The messages have no name. */
  private readonly texts: Map<string | undefined, string>;

  constructor(private readonly sent: Sent) {
    this.texts = new Map([[undefined, `${sent.text}\n`], ...sent.tools.map(({ name, json }) => [name, json] as const)]);
  }

  /** All of them, or none. They may overlap, as a name does that stands in a heading too. */
  take(wanted: string[], within?: string): boolean {
    const whole = this.texts.get(within) ?? '';
    if (!wanted.every((text) => whole.includes(text))) return false;
    const longestFirst = wanted.toSorted((one, other) => other.length - one.length);
    this.texts.set(
      within,
      longestFirst.reduce((rest, text) => rest.replace(text, ''), whole),
    );
    return true;
  }

  /** Those of these lines that are there, where they make up most of the text. */
  linesOf(wanted: string[]): string | undefined {
    const there = new Set(this.texts.get(undefined)?.split('\n'));
    const lines = wanted.flatMap((text) => text.trim().split('\n')).filter((line) => there.has(line));
    return lengthOf(lines) * 2 > lengthOf(wanted) ? `${lines.join('\n')}\n` : undefined;
  }

  left(): Sent {
    const tools = this.sent.tools.map(({ name }) => ({ name, json: this.texts.get(name) ?? '' }));
    return { ...this.sent, tools, text: this.texts.get(undefined) ?? '' };
  }
}

export function findItems(all: Awaited[], sent: Sent, entriesIn?: (sent: Sent) => SentEntry[]): Sightings {
  const remainder = new Remainder(sent);
  const of: Sightings['of'] = new Map();
  const isListed = ({ item }: Awaited): boolean => entriesIn !== undefined && LISTED.includes(item.kind);
  // What is on has the first claim to a text, and a long text may quote a short one.
  const ordered = all.toSorted(
    (one, other) =>
      Number(other.item.enabled) - Number(one.item.enabled) || lengthOf(textsOf(other)) - lengthOf(textsOf(one)),
  );
  for (const one of ordered) {
    const texts = isListed(one) ? textsOf(one) : textsOf(one).map((text) => text.trimEnd());
    const isWhole = texts.length > 0 && !(isListed(one) && sizesOf(one).length > 0);
    if (isWhole && remainder.take(texts, one.within)) of.set(one, one);
  }

  const entries = new Map(entriesIn?.(remainder.left()).map((entry) => [itemId(entry), entry]));
  for (const one of ordered.filter((one) => !of.has(one))) {
    const entry = entries.get(one.item.id);
    entries.delete(one.item.id);
    if (isListed(one)) of.set(one, entry ? sightingOf(entry) : null);
    else if (textsOf(one).length > 0) {
      const lines = one.item.enabled && remainder.linesOf(textsOf(one));
      if (lines || !one.isStandIn) of.set(one, lines ? { pieces: [lines, ...sizesOf(one)] } : null);
    }
  }
  return { of, strangers: [...entries.values()].map((entry) => ({ ...entry, ...sightingOf(entry) })) };
}
