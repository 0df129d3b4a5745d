import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileDiff } from '../../shared/draft.ts';
import { plainText } from '../../shared/format.ts';
import { Tag } from '../parts/controls.tsx';
import { useShortPath } from '../parts/paths.ts';
import { TeamTag } from './scope-picker.tsx';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };
const GIT_EXCLUDE = /[\\/]info[\\/]exclude$/;
const ACTIONS = { create: 'new file', edit: null, delete: 'file removed' };

export function FileDiffCard({ file }: { file: FileDiff }): ReactNode {
  const path = useShortPath()(file.path);
  const lines = plainText(file.diff)
    .replace(/\n$/, '')
    .split('\n')
    .map((text, position) => ({ text, position, kind: KINDS[text.charAt(0)] ?? 'kept' }));
  const count = (kind: string): number => lines.filter((line) => line.kind === kind).length;
  return (
    <section className="diff" aria-label={`Changes to ${path}`}>
      <h3>
        <FileText />
        <code>{path}</code>
        {ACTIONS[file.action] && <Tag>{ACTIONS[file.action]}</Tag>}
        {file.reachesTeam && <TeamTag />}
        <small>
          +{count('added')} −{count('removed')}
        </small>
      </h3>
      {GIT_EXCLUDE.test(file.path) && (
        <p>Git's ignore list for this checkout alone. It keeps your own settings out of commits.</p>
      )}
      <pre>
        {lines.map(({ text, position, kind }) => (
          <span key={position} className={`diff-${kind}`}>
            {text}
            {'\n'}
          </span>
        ))}
      </pre>
    </section>
  );
}
