// The text between two members: which of its comments belong to which.
import { commaIn, endOfComment } from './scan.ts';

/** The comments that belong to one member, as written. */
export interface Comments {
  /** Each on a line of its own, directly over it. */
  above: string[];
  /** After it, on its last line. */
  beside: string[];
}

export const hasLineBreak = (text: string): boolean => /[\r\n]/.test(text);
const hasBlankLine = (space: string): boolean => /(?:\n|\r(?!\n))[ \t]*[\r\n]/.test(space);

/** Such as an entry that has been commented out. It says nothing of the member under it. */
const DISABLED_CONFIG = /^\/[/*]\s*(?:"[^"]*"\s*:|[\]}][\]},\s]*$)/;

export function withoutComma(gap: string): string {
  const comma = commaIn(gap);
  return comma === -1 ? gap : gap.slice(0, comma) + gap.slice(comma + 1);
}

/** The white space that leads up to what follows a gap: from its last line break, if it has one. */
export function leadOf(gap: string): string {
  const space = gap.slice(gap.trimEnd().length);
  return /(?:\r\n|\r|\n)[ \t]*$/.exec(space)?.[0] ?? space;
}

interface Placed {
  /** Where the white space before it starts. */
  start: number;
  space: string;
  text: string;
}

function commentsIn(gap: string): Placed[] {
  const found: Placed[] = [];
  for (let at = gap.indexOf('/'); at !== -1; at = gap.indexOf('/', at)) {
    let start = at;
    const earlier = found.at(-1);
    while (start > (earlier ? endOf(earlier) : 0) && /\s/.test(gap[start - 1] ?? '')) start -= 1;
    const end = endOfComment(gap, at);
    found.push({ start, space: gap.slice(start, at), text: gap.slice(at, end) });
    at = end;
  }
  return found;
}

const endOf = ({ start, space, text }: Placed): number => start + space.length + text.length;

/** Where the part of a gap ends that goes with what stands before it: the comma, and the rest of that line. */
export function endOfTrailing(gap: string): number {
  const comma = commaIn(gap) + 1;
  let at = comma;
  while (at < gap.length && !hasLineBreak(gap[at] ?? '')) at = gap[at] === '/' ? endOfComment(gap, at) : at + 1;
  return at === gap.length ? comma : at;
}

/** Takes a member's comments out of the gaps on either side of it. A blank line parts a comment from it. */
export function takeComments(before: string, after: string): { before: string; after: string; comments: Comments } {
  const lead = before.slice(before.trimEnd().length);
  const trailing = endOfTrailing(before);
  const candidates = commentsIn(before).filter((comment) => endOf(comment) > trailing);
  const first = candidates.findLastIndex(
    ({ text }, index) => DISABLED_CONFIG.test(text) || hasBlankLine(candidates[index + 1]?.space ?? lead),
  );
  const above = candidates.slice(first + 1);
  const end = endOfBeside(after);
  const beside = commentsIn(after).filter((comment) => endOf(comment) <= end);
  const rest = beside.reduceRight((gap, comment) => gap.slice(0, comment.start) + gap.slice(endOf(comment)), after);
  return {
    before: above[0] ? before.slice(0, above[0].start) + above[0].space : before,
    after: rest.replace(/^(,?)[ \t]+(?=[\r\n])/, '$1'),
    comments: { above: above.map(({ text }) => text), beside: beside.map(({ text }) => text) },
  };
}

/** A comment on a later line, even before the comma, is not beside the member. */
function endOfBeside(gap: string): number {
  const below = commentsIn(gap).find(({ space }) => hasLineBreak(space));
  return Math.min(endOfTrailing(gap), below?.start ?? gap.length);
}

/** Where blank lines part the members, one that leaves takes its own along. */
export function withOneBlankLine(before: string, after: string, isLast: boolean): [string, string] {
  const blank = /(?:\r\n|\r|\n)[ \t]*(?=(?:\r\n|\r(?!\n)|\n)[ \t]*$)/;
  const opensBlank = hasBlankLine(/^[,\s]*/.exec(after)?.[0] ?? '');
  const lead = before.slice(before.trimEnd().length);
  if (hasBlankLine(lead) && (opensBlank || (isLast && !after.includes('/'))))
    return [before.trimEnd() + lead.replace(blank, ''), after];
  const isFirst = commaIn(before) === -1 && !before.includes('/');
  return [before, isFirst && opensBlank ? after.replace(/(?:\r\n|\r(?!\n)|\n)[ \t]*(?=[\r\n])/, '') : after];
}
