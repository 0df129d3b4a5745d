import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { GroupSwitch } from '../../parts/controls.tsx';
import { Meter } from '../../parts/meter.tsx';
import { SectionAutonomy } from './autonomy-controls.tsx';
import { positionOf, type Tally } from './tally.ts';
import { switchTogether } from './together.ts';

interface SectionProps {
  icon: ReactNode;
  title: string;
  subtitle: string;
  tools: readonly Tool[];
  sum: Tally;
  /** The meter's. */
  fill: string;
  searching: boolean;
  /** Takes the place of the bar and the pill. */
  action?: ReactNode;
  /** Takes the place of the switch for all the tools. */
  control?: ReactNode;
  children: ReactNode;
}

const CHEVRON = <ChevronRight className="chevron" />;

export function Section(props: SectionProps): ReactNode {
  const { icon, title, subtitle, tools, sum, fill, searching, action, control, children } = props;
  // A search opens every section that it shows, and leaves them afterwards as they were.
  const browsing = useState(false);
  const finding = useState(true);
  const [open, setOpen] = searching ? finding : browsing;
  const [, setOpenForSearch] = finding;
  if (!searching && !finding[0]) setOpenForSearch(true);
  const position = positionOf(sum);

  return (
    <section className="section" aria-label={title}>
      <div className="section-head row">
        <h2>
          <button type="button" className="section-toggle row" aria-expanded={open} onClick={() => setOpen(!open)}>
            <span className="section-icon">{icon}</span>
            <span className="titled">
              <b className="clip">{title}</b> <span>{subtitle}</span>
            </span>
            {CHEVRON}
          </button>
        </h2>
        {action || (
          <>
            <Meter fill={fill} />
            <span className="pill-place">
              <SectionAutonomy title={title} tools={tools} sum={sum} />
            </span>
          </>
        )}
        <span className="control-place">
          {control ||
            (position !== null && (
              <GroupSwitch label={`All tools in ${title}`} on={position} onSwitch={(on) => switchTogether(tools, on)} />
            ))}
        </span>
      </div>
      {open && <div className="section-body stack">{children}</div>}
    </section>
  );
}
