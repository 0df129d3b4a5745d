import type { ReactNode } from 'react';
import type { Share } from '../../../shared/totals/totals.ts';

interface ShareBarProps {
  share: Share | null;
  /** The tokens that fill the bar. */
  scale: number;
  colour?: string;
}

export const scaleOf = (shares: readonly Share[]): number =>
  Math.max(1, ...shares.flatMap(({ upfront, loaded }) => [upfront, loaded]));

/** Solid for what is sent up front, and pale as far as the loaded figure. */
export function ShareBar({ share, scale, colour }: ShareBarProps): ReactNode {
  const part = (tokens: number, className?: string): ReactNode =>
    tokens > 0 && <span className={className} style={{ width: `${(tokens / scale) * 100}%` }} />;
  return (
    <span className="share-bar" style={{ color: colour }} aria-hidden>
      {share && part(share.loaded, 'share-loaded')}
      {share && part(share.upfront)}
    </span>
  );
}
