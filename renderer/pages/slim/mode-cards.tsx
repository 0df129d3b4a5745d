import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { formatCount, formatShort, plural } from '../../../shared/inventory/format.ts';
import type { SlimMode } from '../../../shared/inventory/slim-settings.ts';
import type { SlimChoice, SlimPreview } from '../../../shared/slim.ts';
import { Tag } from '../../parts/controls.tsx';
import { formatFigure } from '../../parts/figures.ts';
import { MODE_SUMMARIES, MODE_TITLES } from '../../state/slim-settings.ts';

const ORDER: SlimMode[] = ['off', 'trim', 'brief', 'group', 'search'];

function formatRounds([least, most]: SlimChoice['extraRounds']): string {
  if (most === 0) return 'No extra round';
  if (least === most) return plural(most, 'extra round');
  return least === 0 ? `Up to ${plural(most, 'extra round')}` : `${least} to ${most} extra rounds`;
}

/** What the whole request saves, and the server's share that it is held against. */
interface Saved {
  tokens: number | null;
  of: number;
}

function Difference({ tokens, of }: Saved): ReactNode {
  if (!tokens) return <small className="muted">{tokens === null ? 'saving unknown' : 'no saving'}</small>;
  if (tokens < 0) return <small className="warning">adds ~{formatShort(-tokens)}</small>;
  // No mode may read as free.
  const percent = Math.min(99, Math.round((tokens / of) * 100));
  return (
    <small className="accent" title={`${formatCount(tokens)} tokens`}>
      saves {percent > 0 ? `${percent}%` : `~${formatShort(tokens)}`}
    </small>
  );
}

interface FigureProps {
  tokens: number;
  unit: string;
  /** Against no mode. Null on that very card. */
  saved: Saved | null;
  /** The tokens that fill the bar. */
  scale: number;
}

function Figure({ tokens, unit, saved, scale }: FigureProps): ReactNode {
  return (
    <span className="mode-figure">
      <span>
        <b title={`${formatCount(tokens)} tokens`}>{formatFigure(tokens)}</b> <small className="muted">{unit}</small>
      </span>
      <span className="mode-bar">
        <span style={{ width: `${(tokens / scale) * 100}%` }} />
      </span>
      {saved ? <Difference {...saved} /> : <small className="muted">as they are</small>}
    </span>
  );
}

const savedBy = (choice: SlimChoice, plain: SlimChoice, measure: 'upfront' | 'loaded'): Saved => ({
  tokens: choice.saving === null ? null : plain.totals[measure] - choice.totals[measure],
  of: plain.share[measure],
});

interface ModeCardsProps {
  preview: SlimPreview;
  mode: SlimMode;
  /** As the files stand. */
  saved: SlimMode;
  onPick(mode: SlimMode): void;
}

export function ModeCards({ preview: { choices, recommended }, mode, saved, onPick }: ModeCardsProps): ReactNode {
  const ordered = choices.toSorted((a, b) => ORDER.indexOf(a.mode) - ORDER.indexOf(b.mode));
  const plain = choices.find((choice) => choice.mode === 'off');
  const defers = choices.some(({ share }) => share.upfront !== share.loaded);
  const figure = (choice: SlimChoice, measure: 'upfront' | 'loaded', unit: string): ReactNode => (
    <Figure
      unit={unit}
      tokens={choice.share[measure]}
      saved={plain && choice !== plain ? savedBy(choice, plain, measure) : null}
      scale={Math.max(1, ...choices.map(({ share }) => share[measure]))}
    />
  );
  return (
    <RadioGroup.Root className="modes" aria-label="Mode" value={mode} onValueChange={onPick}>
      {ordered.map((choice) => (
        <RadioGroup.Item key={choice.mode} className="mode" value={choice.mode}>
          <span className="mode-title row">
            <b>{MODE_TITLES[choice.mode]}</b> {choice.mode === saved && <Tag>in use</Tag>}
          </span>
          <small className="muted">{MODE_SUMMARIES[choice.mode]}</small>
          {figure(choice, 'upfront', defers ? 'up front' : 'tokens')}
          {defers && figure(choice, 'loaded', 'loaded')}
          <span className="mode-price">
            <small>{plural(choice.tools, 'tool')}</small> <small>{formatRounds(choice.extraRounds)}</small>
          </span>
          {choice.mode === recommended && <span className="mode-flag">Recommended</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
