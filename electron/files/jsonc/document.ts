import { Container, type Member, type Style } from './container.ts';
import { parseJsonc } from './parse.ts';
import { endOfGap } from './scan.ts';

export type JsonPath = readonly string[];

export const valueOfMember = (member: Member): unknown => parseJsonc(member.value.toString()).value;

function styleOf(text: string): Style {
  // The top of a file tells its style, and the file may be huge.
  const top = text.slice(0, 4096);
  return {
    eol: /\r\n|\n|\r/.exec(top)?.[0] ?? '\n',
    step: /^([ \t]+)"/m.exec(top)?.[1] ?? '  ',
    space: /":( ?)/.exec(top)?.[1] ?? ' ',
  };
}

/** A JSONC file with an object at the top, open for edits that touch nothing else. */
export class JsoncDocument {
  readonly root: Container;
  /** The top object is held as a member, so that it can be read and replaced like any other value. */
  private readonly top: Member;
  private readonly ending: string;

  /** Another document is copied, which saves finding its parts again. */
  constructor(source: string | JsoncDocument) {
    if (typeof source !== 'string') {
      this.root = source.root.copy();
      this.top = { ...source.top, value: this.root };
      this.ending = source.ending;
      return;
    }
    const start = endOfGap(source, 0);
    const rest = source.slice(start);
    if (!rest.startsWith('{')) throw new SyntaxError('The file does not hold an object.');
    this.root = new Container(rest, { indent: '', inline: false }, styleOf(rest));
    this.top = { gap: source.slice(0, start), head: '', key: null, value: this.root };
    this.ending = rest.slice(this.root.length);
  }

  /** Nothing but white space surrounds its object. */
  standsAlone(): boolean {
    return /^[ \t\r\n]*$/.test(this.top.gap + this.ending);
  }

  container(path: JsonPath): Container | undefined {
    let container: Container | undefined = this.root;
    for (const key of path) {
      const member: Member | undefined = container?.find(key);
      container = member && container?.open(member);
    }
    return container;
  }

  member(path: JsonPath): Member | undefined {
    const key = path.at(-1);
    return key === undefined ? this.top : this.container(path.slice(0, -1))?.find(key);
  }

  /** Undefined where there is nothing at `path`. */
  value(path: JsonPath): unknown {
    const member = this.member(path);
    return member && valueOfMember(member);
  }

  toString(): string {
    return this.top.gap + this.top.value.toString() + this.ending;
  }
}
