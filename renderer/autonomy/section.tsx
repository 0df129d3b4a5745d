import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { colourOf } from '../parts/colours.ts';
import { GroupSwitch } from '../parts/controls.tsx';
import { useSheet } from '../state/sheet-context.tsx';
import { switchTools } from '../state/store.ts';
import { SectionAutonomy } from './autonomy-controls.tsx';
import type { Tally } from './tally.ts';

interface SectionProps {
  icon: ReactNode;
  title: string;
  subtitle: string;
  sum: Tally;
  /** The tokens that fill the bar. */
  scale: number;
  searching: boolean;
  /** Takes the place of the bar and the pill. */
  action?: ReactNode;
  control: ReactNode;
  children: ReactNode;
}

export function TallySwitch({ label, sum }: { label: string; sum: Tally }): ReactNode {
  if (sum.switchable.length === 0) return null;
  return <GroupSwitch label={label} on={sum.position} onSwitch={(on) => switchTools(sum.switchable, () => on)} />;
}

function Meter({ sum, scale }: Pick<SectionProps, 'sum' | 'scale'>): ReactNode {
  const { inventory } = useSheet();
  return (
    <span className="meter">
      {[...sum.tokensByServer].map(([server, tokens]) => (
        <span
          key={JSON.stringify(server)}
          style={{ width: `${(tokens / scale) * 100}%`, background: colourOf(inventory, server) }}
        />
      ))}
    </span>
  );
}

export function Section({
  icon,
  title,
  subtitle,
  sum,
  scale,
  searching,
  action,
  control,
  children,
}: SectionProps): ReactNode {
  // A search opens every section that it shows, and leaves them afterwards as they were.
  const browsing = useState(false);
  const finding = useState(true);
  const [open, setOpen] = searching ? finding : browsing;
  const [, setOpenForSearch] = finding;
  if (!searching && !finding[0]) setOpenForSearch(true);

  return (
    <section className="section" aria-label={title}>
      <div className="section-head">
        <button type="button" className="section-toggle" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span className="section-icon">{icon}</span>
          <span className="titled">
            <b className="clip">{title}</b> <span>{subtitle}</span>
          </span>
          <ChevronRight className="chevron" />
        </button>
        {action ?? (
          <>
            <Meter sum={sum} scale={scale} />
            <span className="pill-place">
              <SectionAutonomy title={title} sum={sum} />
            </span>
          </>
        )}
        <span className="control-place">{control}</span>
      </div>
      {open && <div className="section-body">{children}</div>}
    </section>
  );
}
