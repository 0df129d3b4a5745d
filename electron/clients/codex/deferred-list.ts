const LONGEST_SUMMARY = 250;
const LIST_BYTES = 4096;
const ELLIPSIS = '...';

export interface Listed {
  namespace: string;
  instructions: string;
}

function lineOf(namespace: string, summary: string[], length: number): string {
  const cut = summary.slice(0, Math.max(0, length - ELLIPSIS.length)).join('') + ELLIPSIS;
  return `- ${namespace}${summary.length > 0 && length > 0 ? `: ${summary.length > length ? cut : summary.join('')}` : ''}\n`;
}

/**
 * The line that stands for each server whose tools are deferred, by namespace: its name and the start of its
 * instructions. The list has a size limit, of which Codex's own lines take `usedBytes`, and the rest is shared evenly.
 */
export function deferredLines(servers: readonly Listed[], usedBytes: number): Map<string, string> {
  const summaries = servers.map(({ namespace, instructions }): [string, string[]] => [
    namespace,
    [...(instructions.split('\n', 1)[0] ?? '').trim()].slice(0, LONGEST_SUMMARY + 1),
  ]);
  const linesAt = (length: number): [string, string][] =>
    summaries.map(([namespace, summary]) => [namespace, lineOf(namespace, summary, length)]);
  const bytesAt = (length: number): number =>
    Buffer.byteLength(linesAt(length).reduce((all, [, line]) => all + line, ''));
  let length = LONGEST_SUMMARY;
  while (length > 0 && usedBytes + bytesAt(length) > LIST_BYTES) length -= 1;
  return new Map(linesAt(length));
}
