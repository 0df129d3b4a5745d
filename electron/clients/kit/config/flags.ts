// A client's own command line, as far as Tare has to understand it.
import { parseArgs } from 'node:util';
import { TareError } from '../../../base/errors.ts';

/** By long name. A flag that takes a value has to be here, or its value is taken for an operand. */
export interface FlagTable {
  valued: readonly string[];
  /** These take every word up to the next flag. */
  lists?: readonly string[];
  /** The long name for each letter. */
  letters: Readonly<Record<string, string>>;
}

/** It spans the words from `start` up to `end`. */
export interface Flag {
  name: string;
  values: string[];
  start: number;
  end: number;
}

export class Flags {
  private readonly all: Flag[] = [];
  /** The words before `--` that belong to no flag. */
  readonly operands: { word: string; at: number }[] = [];

  constructor(args: readonly string[], { valued, lists = [], letters }: FlagTable) {
    if (args.length === 0) return;
    const typeOf = (name: string): 'string' | 'boolean' =>
      [...valued, ...lists].includes(name) ? 'string' : 'boolean';
    const options = Object.fromEntries([
      ...[...valued, ...lists].map((name) => [name, { type: typeOf(name) }]),
      ...Object.entries(letters).map(([short, name]) => [name, { type: typeOf(name), short }]),
    ]);
    for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
      if (token.kind === 'option-terminator') break;
      const [last, start] = [this.all.at(-1), token.index];
      if (token.kind === 'option') {
        const values = token.value === undefined ? [] : [token.value];
        this.all.push({ name: token.name, values, start, end: start + (token.inlineValue === false ? 2 : 1) });
      } else if (last?.end === start && lists.includes(last.name) && !args[last.start]?.includes('=')) {
        last.values.push(token.value);
        last.end += 1;
      } else this.operands.push({ word: token.value, at: start });
    }
  }

  named(...names: readonly string[]): Flag[] {
    return this.all.filter(({ name }) => names.includes(name));
  }

  has(name: string): boolean {
    return this.named(name).length > 0;
  }

  values(...names: readonly string[]): string[] {
    return this.named(...names).flatMap(({ values }) => values);
  }

  last(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  /** Those of these that are there, as they are typed. */
  among(names: readonly string[]): string[] {
    return names.filter((name) => this.has(name)).map((name) => `--${name}`);
  }

  /** `why` follows "it". */
  refuse(names: readonly string[], why: string): void {
    const [flag] = this.among(names);
    if (flag) throw cannotHold(flag, why);
  }
}

export const cannotHold = (word: string, why: string): TareError =>
  new TareError(
    'usage',
    `A profile cannot hold for one session with ${word}: it ${why}. Leave that out, or write the profile with: tare profile use NAME`,
  );

export const RUNS_ELSEWHERE = 'has the session run in a process that Tare does not start';
export const SKIPS_FILES = 'skips config files, whose rules the profile builds on';
