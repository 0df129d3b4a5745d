import type { ReactNode } from 'react';

/** Says each line once. */
export function Bullets({ lines, muted }: { lines: readonly string[]; muted?: boolean }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <ul className={muted ? 'bullets muted' : 'bullets'}>
      {[...new Set(lines)].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
