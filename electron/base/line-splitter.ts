const NEWLINE = 10;

/** Splits bytes into lines in linear time. Each keeps its line break, unless it is cut at `limit` bytes. */
export class LineSplitter {
  /** The bytes held of the line that has begun and not yet ended. */
  heldSize = 0;
  private held: Buffer[] = [];
  private readonly limit: number;

  constructor(
    private readonly onLine: (line: Buffer) => void,
    limit = Number.POSITIVE_INFINITY,
  ) {
    this.limit = limit;
  }

  get partial(): Buffer {
    return Buffer.concat(this.held);
  }

  push(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const afterBreak = chunk.indexOf(NEWLINE, start) + 1;
      const end = afterBreak || chunk.length;
      this.hold(end - start === chunk.length ? chunk : chunk.subarray(start, end));
      if (afterBreak) this.release();
      start = end;
    }
  }

  /** A last line with no break gets one. */
  end(): void {
    if (this.heldSize > 0) this.push(Buffer.of(NEWLINE));
  }

  private hold(piece: Buffer): void {
    const room = this.limit - this.heldSize;
    if (room === 0) return;
    this.held.push(piece.length > room ? piece.subarray(0, room) : piece);
    this.heldSize += Math.min(piece.length, room);
  }

  private release(): void {
    const line = (this.held.length === 1 && this.held[0]) || this.partial;
    this.held = [];
    this.heldSize = 0;
    this.onLine(line);
  }
}
