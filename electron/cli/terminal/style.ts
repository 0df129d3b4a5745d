import { plainText } from '../../../shared/inventory/format.ts';

/** The terminal's own sixteen colours, which suit its theme. Colour never says what the words do not. */
const CODES = { strong: 1, faint: 2, bad: 31, good: 32, caution: 33, accent: 36 } as const;

export type Style = keyof typeof CODES;

/** A style travels beside its text and never inside it, so no text can bring one along. */
export type Span = string | { style: Style; text: string };

export type Line = Span | readonly Span[];

export const styled = (style: Style | undefined, text: string): Span => (style ? { style, text } : text);

export const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);

export const withText = (span: Span, text: string): Span => (typeof span === 'string' ? text : { ...span, text });

export const spansOf = (line: Line): readonly Span[] => (typeof line === 'string' || 'style' in line ? [line] : line);

export function render(line: Line, colour: boolean): string {
  const paint = (span: Span): string =>
    colour && typeof span !== 'string' && span.text !== ''
      ? `\u001b[${CODES[span.style]}m${plainText(span.text)}\u001b[0m`
      : plainText(textOf(span));
  return spansOf(line).map(paint).join('');
}
