/** A power of two, and over twice the number of tokens. */
const SLOTS = 2 ** 19;

export const NO_RANK = -1;

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at += 1) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

/** Views of one block of memory: the hash table's slots, where each rank's token starts, and the tokens' bytes. */
function partsOf({ buffer, byteOffset, length }: Uint8Array): {
  slots: Int32Array;
  starts: Uint32Array;
  bytes: Uint8Array;
} {
  const [startsAt, bytesAt] = [SLOTS * 4, SLOTS * 6];
  return {
    slots: new Int32Array(buffer, byteOffset, SLOTS),
    starts: new Uint32Array(buffer, byteOffset + startsAt, SLOTS / 2),
    bytes: new Uint8Array(buffer, byteOffset + bytesAt, length - bytesAt),
  };
}

/** The block for `Ranks`, from a vocabulary in tiktoken's format: a line for each rank, which starts with its token in base64. */
export function packRanks(vocabulary: string): Uint8Array {
  const block = Buffer.alloc(SLOTS * 6 + vocabulary.length);
  const { slots, starts, bytes } = partsOf(block);
  slots.fill(NO_RANK);
  let size = 0;
  for (const [rank, line] of vocabulary.trimEnd().split('\n').entries()) {
    const start = size;
    size += block.write(line.slice(0, line.indexOf(' ')), bytes.byteOffset + start, 'base64');
    starts[rank + 1] = size;
    let slot = slotOf(bytes, start, size);
    while (slots[slot] !== NO_RANK) slot = (slot + 1) % SLOTS;
    slots[slot] = rank;
  }
  return block.subarray(0, bytes.byteOffset + size);
}

/** A vocabulary's tokens by their bytes. It is ready as it is read, where a Map of 200,000 strings is slow to fill. */
export class Ranks {
  private readonly parts: ReturnType<typeof partsOf>;

  constructor(block: Uint8Array) {
    this.parts = partsOf(block);
  }

  /** Of the token that has these bytes, or `NO_RANK`. */
  of(text: Uint8Array, start: number, end: number): number {
    const { bytes, starts, slots } = this.parts;
    for (let slot = slotOf(text, start, end); ; slot = (slot + 1) % SLOTS) {
      const rank = slots[slot] ?? NO_RANK;
      if (rank === NO_RANK) return NO_RANK;
      const own = starts[rank] ?? 0;
      if (starts[rank + 1] !== own + end - start) continue;
      let same = 0;
      while (start + same < end && bytes[own + same] === text[start + same]) same += 1;
      if (start + same === end) return rank;
    }
  }
}
