// The files that an entry of `instructions` stands for.
import type { Site } from '../../kit/client.ts';
import { matchesGlob } from '../../kit/rules/names.ts';

const MOST_FOLDERS = 20_000;
const MOST_FILES = 2000;
const MOST_BRACES = 6;

/** Classes, extended globs, ranges and escapes. */
const UNSUPPORTED = /[[\\]|[?*+@!]\(|\{[^}]*\.\./;

function withoutBraces(pattern: string): string[] {
  const [, head, choices, tail] = /^(.*)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined) return [pattern];
  return choices.split(',').flatMap((choice) => withoutBraces(`${head}${choice}${tail}`));
}

/** Null where Tare cannot tell: the pattern is beyond it, or leads past its limits. */
export function filesMatching({ files, paths }: Site, folders: string[], pattern: string): string[] | null {
  if (UNSUPPORTED.test(pattern) || pattern.split(/[{,]/).length > 4 * MOST_BRACES) return null;
  const found = new Set<string>();
  const visited = new Set<string>();
  const isTooMuch = (): boolean => visited.size > MOST_FOLDERS || found.size > MOST_FILES;
  const walk = (entry: string, steps: string[]): void => {
    const [step, ...rest] = steps;
    if (isTooMuch()) return;
    if (step === undefined) {
      const isFile = files.isPlainFile(entry) || (files.exists(entry) && !files.exists(`${entry}${paths.sep}`));
      if (isFile) found.add(entry);
    } else if (!/[*?]/.test(step)) walk(paths.join(entry, step), rest);
    else if (!files.isPlainFile(entry)) {
      const visit = [files.realPathOf(entry), ...steps].join('\0');
      if (visited.has(visit)) return;
      visited.add(visit);
      const names = files.list(entry);
      if (step === '**') walk(entry, rest.length > 0 ? rest : ['*']);
      for (const name of names)
        if (matchesGlob(step, name, true)) walk(paths.join(entry, name), step === '**' ? steps : rest);
    }
  };
  for (const folder of folders) for (const one of withoutBraces(pattern)) walk(folder, one.split('/').filter(Boolean));
  return isTooMuch() ? null : [...found];
}
