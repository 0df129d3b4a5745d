import { randomBytes } from 'node:crypto';

/** In characters, which take two bytes at most. */
export const MOST_KEPT = 32_000_000;

/** The wholes of results that were cut. They are in memory alone, so no other program reads them, and none outlasts the gateway. */
export class Kept {
  private readonly texts = new Map<string, string>();
  private size = 0;

  constructor(private readonly most: number = MOST_KEPT) {}

  get(id: string): string | undefined {
    return this.texts.get(id);
  }

  /** Keeps the texts of one result, none at the cost of another. Each gets an id, unless there is no room for it. */
  forResult(): (text: string) => string | undefined {
    const ids = new Map<string, string>();
    let room = this.most;
    return (text) => {
      if (!ids.has(text) && text.length <= room) {
        room -= text.length;
        ids.set(text, this.add(text));
      }
      return ids.get(text);
    };
  }

  private add(text: string): string {
    this.size += text.length;
    for (const [id, oldest] of this.texts) {
      if (this.size <= this.most) break;
      this.texts.delete(id);
      this.size -= oldest.length;
    }
    // Not a count: a subagent that may not call a tool must not guess its way to that tool's results.
    const id = `r${randomBytes(5).toString('hex')}`;
    // A slice would hold on to the whole message that it came from.
    this.texts.set(id, structuredClone(text));
    return id;
  }
}
