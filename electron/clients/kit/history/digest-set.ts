/** A set of digests in one flat table. A `Set` boxes each such number, which took half of a cached reading. */
export class DigestSet {
  private readonly slots: Float64Array;

  /** It must never be given more than `most`. */
  constructor(most: number) {
    this.slots = new Float64Array(2 ** Math.ceil(Math.log2(1.5 * most + 1)));
  }

  /** False if it was there already. Zero marks a free slot, and so always is. */
  add(digest: number): boolean {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let at = digest & mask; slots[at] !== digest; at = (at + 1) & mask) {
      if (slots[at] !== 0) continue;
      slots[at] = digest;
      return true;
    }
    return false;
  }
}
