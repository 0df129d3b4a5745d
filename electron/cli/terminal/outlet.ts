import fs from 'node:fs';
import { lazy } from '../../base/collections.ts';
import { systemCodeOf, writeFailure } from '../../base/errors.ts';

/** The reader has seen enough, as in `tare list | head`. */
function unlessClosed(error: unknown): void {
  if (systemCodeOf(error) !== 'EPIPE')
    throw writeFailure('the output', error, 'It is cut short, and whatever the command changed stays changed.');
}

function mayBeTerminal(descriptor: number): boolean {
  try {
    const stats = fs.fstatSync(descriptor);
    return !stats.isFIFO() && !stats.isSocket() && !stats.isFile();
  } catch {
    // Windows may not tell of a console, and Node's stream knows.
    return true;
  }
}

/** Stdout or stderr. Node's stream for a pipe is slow to set up, so a pipe is written directly while it has room. */
export class Outlet {
  private readonly descriptor: number;
  private readonly stream: () => NodeJS.WriteStream;
  private isQueued = false;
  isUsed = false;
  /** Null for a pipe or a file. */
  readonly terminal: () => NodeJS.WriteStream | null;

  constructor(descriptor: number, open: () => NodeJS.WriteStream) {
    this.descriptor = descriptor;
    this.stream = lazy(() => open().on('error', unlessClosed));
    this.terminal = lazy(() => (mayBeTerminal(descriptor) && this.stream().isTTY ? this.stream() : null));
  }

  /** Node goes by NO_COLOR and TERM. */
  hasColour(): boolean {
    return this.terminal()?.hasColors() ?? false;
  }

  /** Null in a pipe, where no line is too long. */
  columns(): number | null {
    const terminal = this.terminal();
    return terminal && (terminal.columns || 80);
  }

  /** For text that has been through `render`, or is Tare's own. */
  write(text: string): void {
    this.isUsed = true;
    let rest = Buffer.from(text);
    try {
      while (rest.length > 0 && !this.isQueued && !mayBeTerminal(this.descriptor))
        rest = rest.subarray(fs.writeSync(this.descriptor, rest));
    } catch {
      // The stream waits for room, and meets any other error again.
      this.isQueued = true;
    }
    if (rest.length > 0) this.stream().write(rest);
  }
}

export const STDOUT = new Outlet(1, () => process.stdout);
export const STDERR = new Outlet(2, () => process.stderr);
