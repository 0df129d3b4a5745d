// The review of a draft that spans projects.
import type { ReactNode } from 'react';
import { projectTitle } from '../../../shared/changes/cells.ts';
import type { FileDiff, ProjectOutcome } from '../../../shared/changes/draft.ts';
import { NEW_PROJECTS } from '../../../shared/changes/kind.ts';
import { formatCount, plainLine } from '../../../shared/inventory/format.ts';
import { FileDiffCard } from '../../common/file-diff.tsx';
import { TeamTag } from '../../common/scope-picker.tsx';
import { Tag } from '../../parts/controls.tsx';

function Outcome({ outcome, files }: { outcome: ProjectOutcome; files: readonly FileDiff[] }): ReactNode {
  const { path, before, after, moved } = outcome;
  const isPartial = [before, after].some(({ unknown, unknownItems }) => unknown + unknownItems > 0);
  const own = files.filter((file) => outcome.files.includes(file.path));
  return (
    <li className="stack">
      <div className="row wrapping">
        <b title={path === NEW_PROJECTS ? undefined : plainLine(path)}>{projectTitle(path)}</b>
        {moved.map((subject) => (
          <Tag key={JSON.stringify(subject)} tone={subject.enabled ? 'accent' : 'plain'}>
            {plainLine(subject.name)} {subject.enabled ? 'on' : 'off'}
          </Tag>
        ))}
        {own.some(({ reachesTeam }) => reachesTeam) && <TeamTag />}
        <span className="spacer" />
        <span className="muted unbroken">
          {formatCount(before.request)} → {formatCount(after.request)}
          {isPartial && ', of what is known'}
        </span>
      </div>
      {own.map((file) => (
        <FileDiffCard key={file.path} file={file} />
      ))}
    </li>
  );
}

export function ByProject({
  projects,
  files,
}: {
  projects: readonly ProjectOutcome[];
  files: readonly FileDiff[];
}): ReactNode {
  if (projects.length === 0) return null;
  return (
    <ul className="by-project divided framed" aria-label="By project">
      {projects.map((outcome) => (
        <Outcome key={outcome.path} outcome={outcome} files={files} />
      ))}
    </ul>
  );
}
