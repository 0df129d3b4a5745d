import { isObject, isString } from '../../../base/json.ts';

// A schema of a few kilobytes can refer to itself so that spelling it out never ends.

/** In characters, written or looked at. Counting the tokens of this many takes a fraction of a second. */
const RESERVE = 600_000;
/** What any tool may take without drawing on its server's reserve: this much, and so many times its own length. */
const BASE = 20_000;
const GROWTH = 4;
/** What looking at one keyword counts as. */
const KEYWORD = 8;
/** A chain of references nests without any limit on the schema's own depth. */
const DEEPEST = 600;

class Exhausted extends Error {}

/** Bounds the work on one server's schemas, in steps and not in time, so that every machine gets the same result. */
export class Allowance {
  private reserve = RESERVE;
  private left = 0;
  private depth = 0;

  /** Undefined where `work` takes more than a tool with these schemas may. */
  within<Result>(schemas: unknown[], work: () => Result): Result | undefined {
    this.left = this.reserve + BASE + GROWTH * JSON.stringify(schemas).length;
    this.depth = 0;
    try {
      const result = work();
      this.reserve = Math.min(this.reserve, this.left);
      return result;
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      // Its sound neighbours still get some, and all that fail take twice the reserve at most.
      this.reserve /= 2;
      return undefined;
    }
  }

  spend(characters: number): void {
    this.left -= characters;
    if (this.left < 0) throw new Exhausted();
  }

  /** Runs `work` on a part of a schema, one level further in. */
  visit<Result>(schema: unknown, work: () => Result): Result {
    this.spend(KEYWORD);
    for (const value of isObject(schema) ? Object.values(schema) : [])
      this.spend(KEYWORD + (isString(value) || Array.isArray(value) ? value.length : 0));
    if (++this.depth > DEEPEST) throw new Exhausted();
    const result = work();
    this.depth -= 1;
    return result;
  }
}
