import type { JsonPath } from '../jsonc/document.ts';
import { keyOf, type OwnershipRecord, sameJson } from './edits.ts';

const slotOf = (kind: OwnershipRecord['kind'], path: JsonPath, item?: unknown): string =>
  keyOf(kind === 'item' ? [kind, path, item] : [kind, path]);

/** One file's ownership records. Those for one value stack up, so that switching back and forth unwinds. */
export class OwnershipList {
  private readonly slots = new Map<string, OwnershipRecord[]>();

  constructor(ownership: readonly OwnershipRecord[] = []) {
    for (const owned of ownership) this.push(owned);
  }

  all(): OwnershipRecord[] {
    return [...this.slots.values()].flat();
  }

  push(owned: OwnershipRecord): void {
    const slot = slotOf(owned.kind, owned.path, owned.wrote);
    this.slots.set(slot, owned.kind === 'value' ? [...(this.slots.get(slot) ?? []), owned] : [owned]);
  }

  remove(owned: OwnershipRecord): void {
    const slot = slotOf(owned.kind, owned.path, owned.wrote);
    const stack = this.slots.get(slot) ?? [];
    const index = stack.findLastIndex((other) => sameJson(other, owned));
    if (index !== -1) stack.splice(index, 1);
  }

  /** The record of an array item that Tare added. */
  item(path: JsonPath, value: unknown): OwnershipRecord | undefined {
    return this.slots.get(slotOf('item', path, value))?.[0];
  }

  /** The record of Tare's last write at `path`, if `current` is still what it wrote. */
  value(path: JsonPath, current: unknown): OwnershipRecord | undefined {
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
