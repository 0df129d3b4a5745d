import picomatch from 'picomatch';
import type { Site } from '../client.ts';

export interface IgnoreRule {
  /** The folder that it starts from. */
  base: string;
  written: string;
  matches(path: string, isFolder: boolean): boolean;
}

/** The rules of a file in the format of .gitignore. */
export function ignoreRulesIn({ files }: Site, file: string, base: string): IgnoreRule[] {
  const lines = (files.text(file).text ?? '').split('\n').map((line) => line.trimEnd());
  return lines.flatMap((written) => {
    const pattern = written.replace(/^!/, '').replace(/\/$/, '');
    const glob = (pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`).replace(/[(){}!+@|]/g, '\\$&');
    if (written.startsWith('#') || pattern === '' || glob === '' || glob.length > 1000) return [];
    // The folder itself stays, so that a later rule can bring back something in it.
    const test = picomatch(glob.replace(/\/\*\*$/, '/**/*'), { dot: true });
    return [{ base, written, matches: (path, isFolder) => (isFolder || !written.endsWith('/')) && test(path) }];
  });
}

/** The rule that ignores this entry itself, whatever holds for the folders above it. The last match decides. */
export function ignoring(
  { paths }: Site,
  rules: IgnoreRule[],
  entry: string,
  isFolder: boolean,
): IgnoreRule | undefined {
  const rule = rules.findLast(({ base, matches }) =>
    matches(paths.relative(base, entry).replaceAll(paths.sep, '/'), isFolder),
  );
  return rule?.written.startsWith('!') ? undefined : rule;
}
