import './file-diff.css';
import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileDiff } from '../../shared/changes/draft.ts';
import { formatCount, plainText } from '../../shared/inventory/format.ts';
import { Tag } from '../parts/controls.tsx';
import { ConfigFile } from './config-file.tsx';
import { TeamTag } from './scope-picker.tsx';
import { useShortPath } from './short-paths.ts';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };
const GIT_EXCLUDE = /[\\/]info[\\/]exclude$/;
const ACTIONS = { create: 'new file', edit: null, delete: 'file removed' };

/** Neighbouring lines of one kind, since a diff may have thousands. */
function runsOf(diff: string): { start: number; kind: string; lines: string[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const [start, line] of plainText(diff).replace(/\n$/, '').split('\n').entries()) {
    const [kind, last] = [KINDS[line.charAt(0)] ?? 'kept', runs.at(-1)];
    if (last?.kind === kind) last.lines.push(line);
    else runs.push({ start, kind, lines: [line] });
  }
  return runs;
}

interface DiffProps {
  file: FileDiff;
  /** Tells it from other changes to the same file on the page. */
  when?: string;
}

export function FileDiffCard({ file, when }: DiffProps): ReactNode {
  const path = useShortPath()(file.path);
  const runs = runsOf(file.diff);
  const count = (kind: string): string =>
    formatCount(runs.reduce((sum, run) => sum + (run.kind === kind ? run.lines.length : 0), 0));
  return (
    <section className="diff framed" aria-label={`Changes to ${path}${when ? `, ${when}` : ''}`}>
      <h3 className="row wrapping">
        <FileText className="muted" />
        <ConfigFile file={file.path} />
        {ACTIONS[file.action] && <Tag>{ACTIONS[file.action]}</Tag>}
        {file.reachesTeam && <TeamTag />}
        <small>
          +{count('added')} −{count('removed')}
        </small>
      </h3>
      {GIT_EXCLUDE.test(file.path) && (
        <p className="quiet">Git's ignore list for this checkout alone. It keeps your own settings out of commits.</p>
      )}
      <pre>
        {runs.map(({ start, kind, lines }) => (
          <span key={start} className={`diff-${kind}`}>
            {`${lines.join('\n')}\n`}
          </span>
        ))}
      </pre>
    </section>
  );
}
