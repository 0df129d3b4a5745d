import { isString } from '../../base/json.ts';

/** What a caller has to know even where the rest of a description is left out. */
const WARNINGS = /\b(?:deprecated|obsolete|irreversible|cannot be undone|dangerous|destructive|unsafe)\b/i;
const NEGATED = /\b(?:non-?|not |never )\w+/gi;
export const LONGEST_WARNING = ' (cannot be undone)'.length;

function firstSentence(description: string, longest: number): string {
  // Servers that are made from an API put its name before every description, as in "Shop | List orders".
  const start = description
    .trimStart()
    .slice(0, longest * 4)
    .replace(/^\w{1,20} \| /, '');
  const [first = ''] = start.split(/[\n\r]|(?<!\b(?:e\.g|i\.e|vs|etc))\.(?:\s|$)|。/, 1);
  const sentence = first.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (sentence.length <= longest) return sentence;
  const space = sentence.lastIndexOf(' ', longest - 1);
  const cut = sentence.slice(0, space > longest / 2 ? space : longest - 1);
  // Half of a surrogate pair makes a provider refuse the request.
  return `${cut.replace(/[\s,;:(—–\-\p{Cs}]+$/u, '')}…`;
}

/** A description's first sentence, with any warning from the rest. */
export function summaryOf(description: unknown, longest: number): string {
  if (!isString(description)) return '';
  const sentence = firstSentence(description, longest);
  const warning = WARNINGS.exec(description.replace(NEGATED, ''))?.[0].toLowerCase();
  return warning && !sentence.toLowerCase().includes(warning) ? `${sentence} (${warning})` : sentence;
}
