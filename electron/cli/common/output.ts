import { sentenceOf, systemCodeOf, TareError, writeFailure } from '../../base/errors.ts';
import { hasColour } from '../terminal/screen.ts';
import { type Line, render } from '../terminal/style.ts';

export const EXIT = { done: 0, over: 1, usage: 2, unmeasured: 3 } as const;

let hasPrinted = false;

/** Output that cannot be written fails the command, unless the reader has seen enough, as in `tare list | head`. */
export function watchOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (systemCodeOf(error) === 'EPIPE') return;
      throw writeFailure('the output', error, 'It is cut short, and whatever the command changed stays changed.');
    });
  }
}

/** `process.exit` would drop what still waits for room in a pipe. */
export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write('', done));
}

/** All text passes through `render`, so that nothing from a server or a config can act on the terminal. */
function write(stream: NodeJS.WriteStream, lines: readonly Line[]): void {
  const colour = hasColour(stream);
  stream.write(`${lines.map((line) => render(line, colour)).join('\n')}\n`);
}

export function print(lines: readonly Line[]): void {
  hasPrinted = true;
  write(process.stdout, lines);
}

export function warn(lines: readonly Line[]): void {
  if (lines.length > 0) write(process.stderr, lines);
}

/** The escapes that `plainText` makes are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print([JSON.stringify(value, null, 2)]);
}

/** Says why a command failed, and gives its exit status. */
export function reportFailure(error: unknown, asJson: boolean): number {
  const code = error instanceof TareError ? error.code : 'unexpected';
  warn([sentenceOf(error)]);
  // After a result, a second document would spoil the first.
  if (asJson && !hasPrinted) printJson({ error: sentenceOf(error), errorCode: code });
  return code === 'unmeasured' ? EXIT.unmeasured : EXIT.usage;
}
