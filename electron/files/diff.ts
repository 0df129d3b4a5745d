import { structuredPatch } from 'diff';
import { findSecrets, type Secret } from '../../shared/base/secrets.ts';
import { type Mask, maskOfValues } from '../base/secrets.ts';
import { placeOf } from './jsonc/parse.ts';
import type { Splice } from './splices.ts';

const CONTEXT_LINES = 3;
/** A file may be one line of many megabytes, so context has a limit in characters too. */
const CONTEXT_CHARACTERS = 600;

/** How far from a change the name that gives a secret away is looked for. */
const NAME_REACH = 10_000;

/** The gate and the review both ask, and thousands of rules are slow to scan. */
const scanned = new WeakMap<Splice, [Secret[], Secret[]]>();

/** The secrets in and around a change, before it and after. */
export function secretsNear(before: string, splice: Splice): [Secret[], Secret[]] {
  const { at, removed, inserted } = splice;
  const end = at + removed.length;
  const [lead, trail] = [before.slice(Math.max(0, at - NAME_REACH), at), before.slice(end, end + NAME_REACH)];
  const found = scanned.get(splice) ?? [findSecrets(lead + removed + trail), findSecrets(lead + inserted + trail)];
  scanned.set(splice, found);
  return found;
}

function contextBefore(text: string, at: number): string {
  const lines = text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at).split('\n');
  if (lines.length > CONTEXT_LINES + 1 || at <= CONTEXT_CHARACTERS) return lines.slice(-CONTEXT_LINES - 1).join('\n');
  // A cut may fall inside a secret and part it from the key that would have had it masked.
  return lines.length > 1 ? lines.slice(1).join('\n') : `…${(lines[0] ?? '').replace(/^.*?(?=[,{]\s*"[^"]*":|$)/, '')}`;
}

function contextAfter(text: string, at: number): string {
  const window = text.slice(at, at + CONTEXT_CHARACTERS);
  const lines = window.split('\n');
  if (lines.length > CONTEXT_LINES + 1) return `${lines.slice(0, CONTEXT_LINES + 1).join('\n')}\n`;
  if (at + window.length === text.length) return window;
  return `${window.slice(0, Math.max(window.lastIndexOf('\n'), window.lastIndexOf('",') + 1))}…\n`;
}

/** Unified hunks for the changed spans alone. `mask` sees whole passages, before they are cut into lines. */
export function diffOf(before: string, splices: readonly Splice[], mask: Mask): string {
  let shift = 0;
  return splices
    .flatMap((splice) => {
      const { at, removed, inserted } = splice;
      const near = maskOfValues(
        secretsNear(before, splice)
          .flat()
          .map(({ value }) => value),
      );
      const [lead, trail] = [contextBefore(before, at), contextAfter(before, at + removed.length)];
      const firstLine = placeOf(before, at).line - (lead.split('\n').length - 1);
      const [old, next] = [removed, inserted].map((middle) => mask(near(lead + middle + trail)));
      const { hunks } = structuredPatch('', '', old ?? '', next ?? '', '', '', { context: CONTEXT_LINES });
      const range = (start: number, lines: number): string => `${lines === 0 ? 0 : start + firstLine - 1},${lines}`;
      const text = hunks.flatMap((hunk) => [
        `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart + shift, hunk.newLines)} @@`,
        ...hunk.lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, '')),
      ]);
      shift += inserted.split('\n').length - removed.split('\n').length;
      return text;
    })
    .join('\n');
}
