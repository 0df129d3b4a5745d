import { diffArrays } from 'diff';

const isComment = (line: string): boolean => /^\s*#/.test(line);
const isBlank = (line: string): boolean => line.trim() === '';

/**
 * The patcher puts a new key after the comments that end a table, which belong to the next one, and
 * removes a key with the comments above it. This moves the first back up, and keeps the second.
 */
export function keepingComments(before: string, patched: string): string {
  const parts = diffArrays(before.split('\n'), patched.split('\n'));
  const lines: string[] = [];
  for (const [index, { added, removed, value }] of parts.entries()) {
    if (removed)
      lines.push(
        ...value.filter(isComment).filter((line) => !parts.some((part) => part.added && part.value.includes(line))),
      );
    else if (!added || parts[index - 1]?.removed) lines.push(...value);
    else {
      const lastValue = lines.findLastIndex((line) => !isComment(line) && !isBlank(line));
      const beforeHeading =
        parts[index + 1]?.value[0]?.trimStart().startsWith('[') && isComment(lines.at(-1) ?? '') && lastValue !== -1;
      if (beforeHeading)
        lines.splice(lastValue + 1, 0, ...value.slice(0, value.findLastIndex((line) => !isBlank(line)) + 1));
      else lines.push(...value);
    }
  }
  return lines.join('\n');
}
