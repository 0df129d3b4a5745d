import './sections.css';
import type { ReactNode } from 'react';
import { formatCount } from '../../shared/inventory/format.ts';
import { Button } from '../parts/controls.tsx';

interface MatchesProps {
  count: number;
  figures: string;
  /** None of them has a switch. */
  fixed: boolean;
  onSwitch(on: boolean): void;
}

export function Matches({ count, figures, fixed, onSwitch }: MatchesProps): ReactNode {
  return (
    <div className="matches row wrapping">
      <p role="status">
        <b>{count === 1 ? '1 match' : `${formatCount(count)} matches`}</b> <span className="muted">{figures}</span>
      </p>
      <Button look="small" disabled={fixed} onClick={() => onSwitch(true)}>
        Switch matches on
      </Button>
      <Button look="small" disabled={fixed} onClick={() => onSwitch(false)}>
        Switch matches off
      </Button>
    </div>
  );
}
