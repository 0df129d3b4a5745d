// What the unit tests of a client's items share.
import { expect } from 'vitest';
import type { Change } from '../../shared/changes/change.ts';
import type { Review } from '../../shared/changes/draft.ts';
import { itemChange } from '../../shared/changes/item.ts';
import type { Scope } from '../../shared/inventory/inventory.ts';
import type { Item, ItemKind } from '../../shared/inventory/items.ts';
import type { Scratch } from './scratch.ts';
import { type Program, Workbench } from './workbench.ts';

/** Ids are written as `kind:name`, with a file's path from the scratch folder. */
export class ItemBench extends Workbench {
  constructor(
    private readonly scratch: Scratch,
    program: Program,
    options: ConstructorParameters<typeof Workbench>[2] = {},
  ) {
    super(scratch, program, options);
  }

  private short(text: string): string {
    return text.replaceAll(`${this.scratch.root}/`, '');
  }

  async item(id: string): Promise<Item | undefined> {
    return (await this.inventory()).items.find((item) => this.short(item.id) === id);
  }

  /** The names of those that cost something up front. */
  async sent(kind: ItemKind): Promise<string[]> {
    const { items } = await this.inventory();
    return items
      .filter((item) => item.kind === kind && item.upfront !== 0)
      .map(({ name }) => this.short(name))
      .sort();
  }

  async problems(): Promise<string> {
    return this.short((await this.inventory()).problems.map(({ file, message }) => `${file}: ${message}`).join('\n'));
  }

  async set(ids: string[], enabled: boolean, scope?: Scope): Promise<Review> {
    const { items } = await this.inventory();
    const changes = items
      .filter(({ id }) => ids.includes(this.short(id)))
      .map((item): Change => itemChange(item, enabled));
    expect(changes).toHaveLength(ids.length);
    return this.apply(changes, scope);
  }

  /** Why a switch was refused. Empty where it was made. */
  async refusal(ids: string[], enabled: boolean, scope?: Scope): Promise<string> {
    return this.short((await this.set(ids, enabled, scope)).refusals.map(({ message }) => message).join('\n'));
  }

  /** Moves these switches, and back. */
  async expectRoundTrip(ids: string[], scope?: Scope, first = false): Promise<void> {
    const saved = this.scratch.snapshot();
    for (const enabled of [first, !first]) {
      expect(await this.refusal(ids, enabled, scope)).toBe('');
      for (const id of ids) expect((await this.item(id))?.enabled, id).toBe(enabled);
    }
    expect(this.scratch.snapshot()).toEqual(saved);
  }
}
