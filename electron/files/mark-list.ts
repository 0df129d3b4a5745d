import { keyOf, type Mark, sameJson } from './edits.ts';
import type { JsonPath } from './jsonc-document.ts';

const slotOf = (kind: Mark['kind'], path: JsonPath, item?: unknown): string =>
  keyOf(kind === 'item' ? [kind, path, item] : [kind, path]);

/** One file's marks. Those for one value stack up, so that switching back and forth unwinds. */
export class MarkList {
  private readonly slots = new Map<string, Mark[]>();

  constructor(marks: readonly Mark[] = []) {
    for (const mark of marks) this.push(mark);
  }

  all(): Mark[] {
    return [...this.slots.values()].flat();
  }

  push(mark: Mark): void {
    const slot = slotOf(mark.kind, mark.path, mark.wrote);
    this.slots.set(slot, mark.kind === 'value' ? [...(this.slots.get(slot) ?? []), mark] : [mark]);
  }

  remove(mark: Mark): void {
    const slot = slotOf(mark.kind, mark.path, mark.wrote);
    const stack = this.slots.get(slot) ?? [];
    const index = stack.findLastIndex((other) => sameJson(other, mark));
    if (index !== -1) stack.splice(index, 1);
  }

  /** The mark of an array item that Tare added. */
  item(path: JsonPath, value: unknown): Mark | undefined {
    return this.slots.get(slotOf('item', path, value))?.[0];
  }

  /** The mark of Tare's last write at `path`, if `current` is still what it wrote. */
  value(path: JsonPath, current: unknown): Mark | undefined {
    const last = this.slots.get(slotOf('value', path))?.at(-1);
    return last && sameJson(last.wrote, current) ? last : undefined;
  }

  hasContainer(path: JsonPath): boolean {
    return !!this.slots.get(slotOf('container', path))?.length;
  }

  forgetValue(path: JsonPath): void {
    this.slots.delete(slotOf('value', path));
  }
}
