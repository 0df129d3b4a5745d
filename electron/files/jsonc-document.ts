import { Container, type Member, type Style } from './jsonc-container.ts';
import { parseJsonc } from './jsonc-parse.ts';
import { endOfGap, scanValue } from './jsonc-scan.ts';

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
  private readonly root: Container;
  /** The top object is held as a member, so that it can be read and replaced like any other value. */
  private readonly top: Member;
  private readonly ending: string;

  constructor(text: string) {
    const start = endOfGap(text, 0);
    const { end } = scanValue(text, start);
    const style = styleOf(text.slice(start));
    this.root = new Container(text.slice(start, end), { indent: '', inline: false }, style);
    this.top = { gap: text.slice(0, start), head: '', key: null, value: this.root };
    this.ending = text.slice(end);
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
