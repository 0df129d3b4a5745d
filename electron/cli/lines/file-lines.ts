import type { FileDiff } from '../../../shared/changes/draft.ts';
import { type Line, type Style, styled } from '../terminal/style.ts';

const DIFF_STYLES: Record<string, Style> = { '+': 'good', '-': 'bad', '@': 'faint' };

export function fileHeading({ path, action, reachesTeam }: FileDiff, dryRun: boolean): Line {
  const verbs = dryRun
    ? { create: 'Would create', edit: 'Would change', delete: 'Would delete' }
    : { create: 'Created', edit: 'Changed', delete: 'Deleted' };
  return [
    styled('strong', `${verbs[action]} ${path}`),
    styled('caution', reachesTeam ? ' (shared with your team)' : ''),
  ];
}

export const diffLines = ({ diff }: FileDiff): Line[] =>
  diff.split('\n').map((line) => styled(DIFF_STYLES[line.charAt(0)], line));

export const fileLines = (files: readonly FileDiff[], dryRun: boolean): Line[] =>
  files.flatMap((file) => [fileHeading(file, dryRun), ...diffLines(file), '']);
