// Text is measured in a terminal's columns. It has been through `plainLine`.
// From version 7 on, the library sets up Unicode's tables as it loads, which adds 15 to 45 ms to every command.
import stringWidth from 'string-width';

/** Wider than any terminal. Node 20 takes a text apart in time that grows with the square of its length. */
const LONGEST = 2000;

export const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : stringWidth(text.slice(0, LONGEST));

/** Ends in "…" where some of it has to go. */
export function shortened(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let [kept, used] = ['', 1];
  for (const character of text) {
    used += widthOf(character);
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
