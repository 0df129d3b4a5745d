import {
  type Comments,
  endOfTrailing,
  hasLineBreak,
  leadOf,
  takeComments,
  withOneBlankLine,
  withoutComma,
} from './gaps.ts';
import { type Linked, MemberList } from './member-list.ts';
import { commaIn, endOfGap, endsInLineComment, scanValue } from './scan.ts';

/** How the file is laid out, for text that is added to it. */
export interface Style {
  eol: string;
  /** One step of indentation. */
  step: string;
  /** What follows a colon or a comma within a line. */
  space: string;
}

/** Where a value stands. */
export interface Position {
  /** Of the line on which it starts. */
  indent: string;
  /** It shares its line with its container's other members, so what goes into it stays on that line. */
  inline: boolean;
}

export interface Member extends Linked<Member> {
  /** All between the member before and this one, with the comma. */
  gap: string;
  /** The key and its colon. Empty in an array. */
  head: string;
  /** Text until an edit has to look inside. */
  value: string | Container;
}

/** All around a member's value, to put it back as it was. */
export interface Surroundings {
  before: string;
  head: string;
  after: string;
  /** The gap that was left in its place. */
  left: string;
}

const ONLY_SPACE = /^[ \t\r\n]*$/;
const COMMA = /^[ \t\r\n]*,[ \t\r\n]*$/;
const KEY = /^"(?:[^"\\]|\\.)*"[ \t\r\n]*:[ \t\r\n]*$/;

const trimSpaces = (text: string): string => text.replace(/^[ \t]+/, '');

/**
 * One object or array, cut into its members with every byte kept. Removing a member that was
 * appended gives back the very text that was there before.
 */
export class Container {
  readonly isArray: boolean;
  /** Of its text as it was read. */
  readonly length: number;
  readonly depth: number;
  private readonly list = new MemberList<Member>();
  private readonly closed: boolean;
  /** All between the last member and the closing bracket. */
  private tail: string;

  /** `source` starts with the opening bracket and may go on past the closing one. Another container is copied. */
  constructor(
    source: string | Container,
    private readonly position: Position,
    private readonly style: Style,
  ) {
    if (typeof source !== 'string') {
      ({
        isArray: this.isArray,
        tail: this.tail,
        length: this.length,
        depth: this.depth,
        closed: this.closed,
      } = source);
      for (const { gap, head, key, value } of source.members)
        this.list.add({ gap, head, key, value: typeof value === 'string' ? value : value.copy() });
      return;
    }
    this.isArray = source.startsWith('[');
    let [at, depth] = [1, 0];
    let start = endOfGap(source, at);
    for (; start < source.length && source[start] !== ']' && source[start] !== '}'; start = endOfGap(source, at)) {
      const keyEnd = this.isArray ? start : scanValue(source, start).end;
      const valueStart = endOfGap(source, keyEnd);
      const value = scanValue(source, valueStart);
      this.list.add({
        gap: source.slice(at, start),
        head: source.slice(start, valueStart),
        key: this.isArray ? null : String(JSON.parse(source.slice(start, keyEnd))),
        value: source.slice(valueStart, value.end),
      });
      [at, depth] = [value.end, Math.max(depth, value.depth)];
    }
    this.tail = source.slice(at, start);
    this.closed = source[start] === (this.isArray ? ']' : '}');
    this.length = start + 1;
    this.depth = depth + 1;
  }

  /** A new array each time. */
  get members(): Member[] {
    return this.list.all();
  }

  get size(): number {
    return this.list.size;
  }

  copy(): Container {
    return new Container(this, this.position, this.style);
  }

  /** Whether all between its values is as strict JSON has it. */
  isStrict(): boolean {
    const isPunctuated = ({ gap, head }: Member, index: number): boolean =>
      (index === 0 ? ONLY_SPACE : COMMA).test(gap) && (this.isArray || KEY.test(head));
    return this.closed && ONLY_SPACE.test(this.tail) && this.members.every(isPunctuated);
  }

  /** Of duplicate keys, the last is the one that counts. */
  find(key: string): Member | undefined {
    return this.list.find(key);
  }

  /** Undefined where the member is no object or array. */
  open(member: Member): Container | undefined {
    if (typeof member.value === 'string' && /^[[{]/.test(member.value)) {
      member.value = new Container(member.value, this.positionOf(member), this.style);
    }
    return typeof member.value === 'string' ? undefined : member.value;
  }

  /** A value as text, laid out for where `member` stands. */
  format(member: Member, value: unknown): string {
    const { indent, inline } = this.positionOf(member);
    const { eol, step, space } = this.style;
    if (!inline) return JSON.stringify(value, null, step).replaceAll('\n', eol + indent);
    if (!space) return JSON.stringify(value);
    return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
  }

  /** Text from elsewhere, moved to the indentation and line ends of where `member` stands. */
  reindent(member: Member, text: string): string {
    const [first = '', ...rest] = text.split(/\r?\n/);
    const old = /^[ \t]*/.exec(rest.at(-1) ?? '')?.[0] ?? '';
    const { indent } = this.positionOf(member);
    return [first, ...rest.map((line) => (line.startsWith(old) ? indent + line.slice(old.length) : line))].join(
      this.style.eol,
    );
  }

  /** Adds a member before `next` and the comments above that, or last. The caller gives it its value. */
  insert(key: string | null, next?: Member): Member {
    const head = key === null ? '' : `${JSON.stringify(key)}:${this.style.space}`;
    const member: Member = { gap: next ? this.gapBefore(next) : this.gapForLast(), head, key, value: 'null' };
    this.list.add(member, next);
    return member;
  }

  /** Adds a member that `take` removed: with every byte that was around it, or else with its comments. */
  reinsert(key: string, next: Member | undefined, { before, head, after, left }: Surroundings): Member {
    const fits = (next?.gap ?? this.tail) === left && (commaIn(before) !== -1) === !!(next ? next.previous : this.size);
    // With no comma on either side, the same gap may now have another member after it.
    if (!fits || (next && commaIn(after) === -1)) {
      const member = this.insert(key, next);
      this.comment(member, takeComments(before, after).comments);
      return member;
    }
    const member: Member = { gap: before, head, key, value: 'null' };
    this.list.add(member, next);
    this.setGapAfter(member, after);
    return member;
  }

  commentsOf(member: Member): Comments {
    return takeComments(member.gap, this.gapAfter(member)).comments;
  }

  /** Gives a new member comments, and a line of its own if they need one. */
  comment(member: Member, { above, beside }: Comments): void {
    const { indent, inline } = this.positionOf(member);
    const line = this.style.eol + (inline ? indent + this.style.step : indent);
    if (above.length > 0)
      member.gap = (inline ? member.gap.trimEnd() + line : member.gap) + above.map((text) => text + line).join('');
    if (beside.length === 0) return;
    const after = this.gapAfter(member);
    const split = after.startsWith(',') ? 1 : 0;
    const rest = after.slice(split);
    const ending = /^[\r\n]/.test(rest)
      ? rest
      : (member.next ? line : this.style.eol + this.position.indent) + trimSpaces(rest);
    this.setGapAfter(member, `${after.slice(0, split)} ${beside.join(' ')}${ending}`);
  }

  /** Removes a member with the comments above it and beside it. */
  take(member: Member): Surroundings {
    const around = { before: member.gap, head: member.head, after: this.gapAfter(member) };
    const bare = takeComments(around.before, around.after);
    const [before, after] = withOneBlankLine(bare.before, bare.after, !member.next);
    member.gap = before;
    this.setGapAfter(member, after);
    this.remove(member);
    return { ...around, left: this.gapAfter(member) };
  }

  /** Comments around the member stay. */
  remove(member: Member): void {
    const { previous, next } = member;
    const following = this.gapAfter(member);
    const before = commaIn(following) === -1 ? withoutComma(member.gap) : member.gap;
    const after = withoutComma(following);
    const lead = leadOf(before);
    const kept = before.slice(0, before.length - lead.length);
    const endsItsLine = /^[ \t]*[\r\n]/.test(after);
    const leadGoes = hasLineBreak(lead)
      ? endsItsLine || (!next && after.trim() === '' && !endsInLineComment(kept))
      : endsItsLine || !next || previous !== undefined;
    const gap = leadGoes ? kept + after : before + trimSpaces(after);
    this.list.remove(member);
    this.setGapAfter(member, this.size === 0 && gap.trim() === '' ? '' : gap);
  }

  toString(): string {
    // Appending links the pieces, where a join would copy a huge value once for each level above it.
    const inside =
      this.members.reduce((text, { gap, head, value }) => text + gap + head + value.toString(), '') + this.tail;
    return this.isArray ? `[${inside}]` : `{${inside}}`;
  }

  private gapAfter({ next }: Member): string {
    return next?.gap ?? this.tail;
  }

  private setGapAfter({ next }: Member, gap: string): void {
    if (next) next.gap = gap;
    else this.tail = gap;
  }

  /** Parts the gap before `next`, so that each comment stays with the member that it speaks of. */
  private gapBefore(next: Member): string {
    const split = endOfTrailing(next.gap);
    const [trailing, own] = [next.gap.slice(0, split), next.gap.slice(split)];
    const opening = /^[ \t]*/.exec(own)?.[0] ?? '';
    if (/^[\r\n]/.test(own)) {
      next.gap = `,${own}`;
      return trailing + (/^\r\n|^./s.exec(own)?.[0] ?? '') + this.positionOf({ ...next, gap: own }).indent;
    }
    const sibling = next.previous ? next : next.next;
    const space = sibling && /^,[ \t]*$/.test(sibling.gap) ? sibling.gap.slice(1) : this.style.space;
    next.gap = `,${space}${own.slice(opening.length)}`;
    return trailing + opening;
  }

  private positionOf(member: Member): Position {
    const line = /[\r\n]([ \t]*)[^\r\n]*$/.exec(member.gap);
    return line ? { indent: line[1] ?? '', inline: false } : { indent: this.position.indent, inline: true };
  }

  /** Takes the tail's comments and comma in front of a new last member, so they stay with what they follow. */
  private gapForLast(): string {
    const { eol, step, space } = this.style;
    const { indent, inline } = this.position;
    const { last } = this.list;
    const ownLine = last ? !this.positionOf(last).inline : !inline;
    const written = this.tail.trimEnd();
    const breaksLine = ownLine || endsInLineComment(written);
    // Spaces at the end of a line stay on that line.
    const split = written.length + (breaksLine ? Math.max(0, this.tail.slice(written.length).search(/[\r\n]/)) : 0);
    const [kept, closing] = [this.tail.slice(0, split), this.tail.slice(split)];
    const lineIndent = last && ownLine ? this.positionOf(last).indent : indent + step;
    const lineBreak = /\r\n|\r|\n/.exec(closing)?.[0] ?? eol;
    const inlineLead = this.size > 1 && last ? leadOf(last.gap) : space;
    const lead = breaksLine ? lineBreak + lineIndent : last ? inlineLead : '';
    const trailingComma = commaIn(kept) !== -1;
    if (last) this.tail = (trailingComma ? ',' : '') + closing;
    else this.tail = ownLine && !hasLineBreak(closing) ? eol + indent : closing;
    return (last && !trailingComma ? ',' : '') + kept + lead;
  }
}
