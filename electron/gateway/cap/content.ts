import { isString, valueAt } from '../../base/json.ts';
import { withTextAt } from '../messages/json-text.ts';
import { type Gap, gapIn, type Keep, withGap } from './gap.ts';
import type { Limit } from './limit.ts';

const pathIn = (block: unknown): string[] => (valueAt(block, 'type') === 'resource' ? ['resource', 'text'] : ['text']);

function textIn(block: unknown): string | undefined {
  const text = valueAt(block, ...pathIn(block));
  return isString(text) ? text : undefined;
}

type Sent = (cut: string) => string;

const alone: Sent = (cut) => cut;

function gapFor(text: string, limit: Limit, keep: Keep, sent: Sent): { gap: Gap; note: string } {
  const noteFor = keep(text);
  const cutAt = (gap: Gap): string => sent(withGap(text, gap, noteFor(gap)));
  const gap = gapIn(text, limit.largest(text.length, (size) => cutAt(gapIn(text, size))) ?? 0);
  return { gap, note: noteFor(gap) };
}

/** The head and tail of a text, around a note. `sent` gives all that a model gets with it. */
export function cutText(text: string, limit: Limit, keep: Keep, sent: Sent = alone): string {
  const { gap, note } = gapFor(text, limit, keep, sent);
  return withGap(text, gap, note);
}

/**
 * The JSON of each block that stays, or undefined where the blocks are within the limit. Their texts count as one,
 * with a line break between them. Blocks of other kinds stay as they were written.
 */
export function cutContent(blocks: unknown[], written: () => string[], limit: Limit, keep: Keep): string[] | undefined {
  const texts = blocks.map(textIn);
  const all = texts.filter(isString).join('\n');
  if (limit.allows(all)) return undefined;
  const { gap, note } = gapFor(all, limit, keep, alone);
  let next = 0;
  return written().flatMap((json, index) => {
    const text = texts[index];
    if (text === undefined) return [json];
    const own = { from: gap.from - next, to: gap.to - next };
    next += text.length + 1;
    if (own.from > text.length || own.to <= 0) return [json];
    // Where the gap goes on into another block, the break between the two ends the note.
    const noted = (): string => withGap(text, own, note).slice(0, own.to > text.length ? -1 : undefined);
    const left = own.from >= 0 ? noted() : text.slice(own.to);
    return left === '' ? [] : [withTextAt(json, pathIn(blocks[index]), JSON.stringify(left))];
  });
}
