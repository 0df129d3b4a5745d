// An instruction file, cut at its headings.

export interface Section {
  /** Its heading, without the marks. Empty for what stands before the first. */
  title: string;
  /** With its heading. The sections' texts make up the whole. */
  text: string;
}

export interface WeighedSection {
  title: string;
  tokens: number;
}

const LONGEST_TITLE = 80;

interface Heading {
  /** Counted from 0. */
  line: number;
  level: number;
  title: string;
}

function headingsIn(lines: readonly string[]): Heading[] {
  const headings: Heading[] = [];
  let fence: string | undefined;
  for (const [line, text] of lines.entries()) {
    const [opening = '', marks] = /^ {0,3}(`{3,}|~{3,}|#{1,6}(?=[ \t]))/.exec(text) ?? [];
    if (marks === undefined) continue;
    const rest = text.slice(opening.length).trim();
    if (fence) fence = marks.startsWith(fence) && rest === '' ? undefined : fence;
    else if (!marks.startsWith('#')) fence = rest.includes('`') ? undefined : marks;
    else headings.push({ line, level: marks.length, title: rest.slice(0, LONGEST_TITLE).replace(/ #+$/, '') });
  }
  return headings;
}

/** Cut at the highest level that has more than one heading, so that a lone title does not make one section of it all. */
export function sectionsOf(text: string): Section[] {
  const lines = text.split(/(?<=\n)/);
  const headings = headingsIn(lines);
  const downTo = (deepest: number): Heading[] => headings.filter(({ level }) => level <= deepest);
  const cuts = [1, 2, 3, 4, 5].map(downTo).find(({ length }) => length > 1) ?? headings;
  const starts = [{ line: 0, title: '' }, ...cuts];
  return starts
    .map(({ line, title }, index) => ({ title, text: lines.slice(line, starts[index + 1]?.line).join('') }))
    .filter((section) => section.text !== '');
}

/** The heaviest first. */
export const sectionsByWeight = (text: string, count: (text: string) => number): WeighedSection[] =>
  sectionsOf(text)
    .filter((section) => section.text.trim() !== '')
    .map((section) => ({ title: section.title || 'Before the first heading', tokens: count(section.text) }))
    .sort((one, other) => other.tokens - one.tokens);
