import { lazy } from '../../base/collections.ts';
import { loadO200k } from '../../base/counters/o200k.ts';

/** In characters. Text is counted piece by piece, so that the count stops once it is over, and no word is endless. */
const PIECE = 2000;
/** No token spans the end of a word and one of these, so the pieces add up to the count of the whole. */
const WORD_END = /[\p{L}\p{N}](?=[\n ",.，。])/u;
const LONGEST_TOKEN = 128;
/** Of the room, the part that is not worth another count. */
const SLACK = 0.01;

/** This place, or the one before it where that would part a surrogate pair. */
export const whole = (text: string, at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);

function endOfPiece(text: string, start: number): number {
  const from = whole(text, start + PIECE);
  const found = WORD_END.exec(text.slice(from, from + PIECE));
  return found ? from + found.index + found[0].length : whole(text, from + PIECE);
}

/** A number of o200k tokens. The vocabulary is read for the first text that could be over it. */
export class Limit {
  private readonly counter = lazy(loadO200k);

  constructor(readonly tokens: number) {}

  allows(text: string): boolean {
    // Every token has at least one byte.
    if (text.length <= this.tokens && Buffer.byteLength(text) <= this.tokens) return true;
    const count = this.counter();
    let left = this.tokens;
    for (let start = 0; start < text.length && left >= 0; ) {
      const end = endOfPiece(text, start);
      left -= count(text.slice(start, end));
      start = end;
    }
    return left >= 0;
  }

  /** About the largest size, up to `most` characters, whose text it allows. Undefined where it allows none. */
  largest(most: number, textOf: (size: number) => string): number | undefined {
    let [fits, over] = [0, Math.min(most, this.tokens * LONGEST_TOKEN)];
    if (this.allows(textOf(over))) return over;
    while (over - fits > Math.max(1, fits * SLACK)) {
      const size = Math.floor((fits + over) / 2);
      if (this.allows(textOf(size))) fits = size;
      else over = size;
    }
    return fits > 0 || this.allows(textOf(0)) ? fits : undefined;
  }
}
