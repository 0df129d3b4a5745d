export interface Section {
  title: string;
  tokens: number;
}

/** A Markdown text cut at its headings, the heaviest part first. A `#` in a code block starts none. */
export function sectionsOf(text: string, count: (text: string) => number): Section[] {
  const parts = [{ title: 'Before the first heading', text: '' }];
  let fence: string | undefined;
  for (const line of text.split('\n')) {
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    const title = fence === undefined && /^#{1,3} (.*)/.exec(line)?.[1]?.trim();
    if (title) parts.push({ title, text: '' });
    const last = parts.at(-1);
    if (last) last.text += `${line}\n`;
  }
  return parts
    .filter((part) => part.text.trim() !== '')
    .map((part) => ({ title: part.title, tokens: count(part.text) }))
    .sort((one, other) => other.tokens - one.tokens);
}
