import { sentenceOf, TareError } from '../../base/errors.ts';
import { type Outlet, STDERR, STDOUT } from '../terminal/outlet.ts';
import { type Line, render } from '../terminal/style.ts';

export const EXIT = { done: 0, over: 1, usage: 2, unmeasured: 3 } as const;

/** All text passes through `render`, so that nothing from a server or a config can act on the terminal. */
function write(outlet: Outlet, lines: readonly Line[]): void {
  const colour = outlet.hasColour();
  outlet.write(`${lines.map((line) => render(line, colour)).join('\n')}\n`);
}

export function print(lines: readonly Line[]): void {
  write(STDOUT, lines);
}

export function warn(lines: readonly Line[]): void {
  if (lines.length > 0) write(STDERR, lines);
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
  if (asJson && !STDOUT.isUsed) printJson({ error: sentenceOf(error), errorCode: code });
  return code === 'unmeasured' ? EXIT.unmeasured : EXIT.usage;
}
