import { plainText } from '../../../shared/inventory/format.ts';
import { columnsOf } from './screen.ts';
import { type Line, type Style, styled } from './style.ts';
import { wrapped } from './width.ts';

/** Longer lines are hard to read, however wide the terminal. */
const WIDEST = 110;

/** Sentences for stdout. On a terminal they break between words. */
export function paragraph(text: string, style?: Style, indent = ''): Line[] {
  const columns = columnsOf(process.stdout);
  return plainText(text)
    .split('\n')
    .flatMap((line) => (columns === null ? line : wrapped(line, Math.min(columns, WIDEST) - indent.length)))
    .map((line) => [indent, styled(style, line)]);
}
