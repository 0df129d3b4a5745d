/** Splits a stream's text into lines in linear time, keeping at most `limit` characters of each. */
export class LineReader {
  /** The line that has begun and not yet ended. */
  partial = '';
  private readonly limit: number;
  private readonly onLine: (line: string) => void;

  constructor(limit: number, onLine: (line: string) => void) {
    this.limit = limit;
    this.onLine = onLine;
  }

  push(text: string): void {
    let start = 0;
    for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
      this.append(text.slice(start, end));
      const line = this.partial;
      this.partial = '';
      this.onLine(line);
      start = end + 1;
    }
    this.append(text.slice(start));
  }

  private append(piece: string): void {
    this.partial += piece.slice(0, this.limit - this.partial.length);
  }
}
