// Text is measured in a terminal's columns, as wcwidth does. It has been through `plainLine`.
import { eastAsianWidth } from 'get-east-asian-width';

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);

function widthOfCharacter(character: string): number {
  if (isAscii(character)) return 1;
  return /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

export function widthOf(text: string): number {
  if (isAscii(text)) return text.length;
  let width = 0;
  for (const character of text) width += widthOfCharacter(character);
  return width;
}

/** Ends in "…" where some of it has to go. */
export function shortened(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let [kept, used] = ['', 1];
  for (const character of text) {
    used += widthOfCharacter(character);
    if (used > width) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Breaks at spaces only, so that a path or an address can still be copied. */
export function wrapped(text: string, width: number): string[] {
  const [first = '', ...words] = text.split(' ');
  const lines: string[] = [];
  let line = first;
  for (const word of words) {
    if (widthOf(line) + 1 + widthOf(word) <= width) line += ` ${word}`;
    else {
      lines.push(line);
      line = word;
    }
  }
  return [...lines, line];
}
