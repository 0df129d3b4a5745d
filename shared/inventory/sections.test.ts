import { expect, test } from 'vitest';
import { sectionsOf } from './sections.ts';

test.each([
  ['No heading.\n#hashtag\n', ['']],
  ['# Title\nText\n## One\n### Deep\n## Two ##\n', ['Title', 'One', 'Two']],
  ['Intro\r\n# One\r\n## Deep\r\n# Two\r\n', ['', 'One', 'Two']],
  ['## One\n````sh\n# comment\n```\n# still code\n````\n```inline``` code\n## Two\n~~~\n## open', ['One', 'Two']],
])('%j is cut at its headings, and nothing is lost', (text, titles) => {
  const sections = sectionsOf(text);
  expect(sections.map(({ title }) => title)).toEqual(titles);
  expect(sections.map((section) => section.text).join('')).toBe(text);
});
