import { plainText } from '../../shared/format.ts';
import type { ErrorCode } from '../errors.ts';

export const EXIT = { done: 0, over: 1, usage: 2, unmeasured: 3 } as const;

export const exitStatusOf = (code: ErrorCode): number => (code === 'unmeasured' ? EXIT.unmeasured : EXIT.usage);

/** All text passes through here, so that nothing from a server or a config can act on the terminal. */
export function print(lines: readonly string[]): void {
  process.stdout.write(`${plainText(lines.join('\n'))}\n`);
}

export function warn(lines: readonly string[]): void {
  if (lines.length > 0) process.stderr.write(`${plainText(lines.join('\n'))}\n`);
}

/** The escapes that `plainText` makes are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print([JSON.stringify(value, null, 2)]);
}

/** Pads cells into columns. Those in `numeric` line up on the right. */
export function table(rows: readonly (readonly string[])[], numeric: readonly number[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number): string =>
    cell[numeric.includes(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
