import type { ReactNode } from 'react';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { Fold, type FoldProps } from '../../common/fold.tsx';
import { GroupSwitch } from '../../parts/controls.tsx';
import { Meter } from '../../parts/meter.tsx';
import { SectionAutonomy } from './autonomy-controls.tsx';
import { positionOf, type Tally } from './tally.ts';
import { switchTogether } from './together.ts';

interface SectionProps extends Omit<FoldProps, 'aside' | 'control'> {
  tools: readonly Tool[];
  sum: Tally;
  /** The meter's. */
  fill: string;
  /** Takes the place of the bar and the pill. */
  action?: ReactNode;
  /** Takes the place of the switch for all the tools. */
  control?: ReactNode;
}

export function Section({ tools, sum, fill, action, control, ...fold }: SectionProps): ReactNode {
  const position = positionOf(sum);
  const figures = (
    <>
      <Meter fill={fill} />
      <span className="pill-place">
        <SectionAutonomy title={fold.title} tools={tools} sum={sum} />
      </span>
    </>
  );
  const forAll = position !== null && (
    <GroupSwitch label={`All tools in ${fold.title}`} on={position} onSwitch={(on) => switchTogether(tools, on)} />
  );
  return <Fold {...fold} aside={action || figures} control={control || forAll} />;
}
