import './sections.css';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

export interface FoldProps {
  icon: ReactNode;
  title: string;
  subtitle: string;
  searching: boolean;
  startsOpen?: boolean;
  /** What stands between the title and the switch. */
  aside: ReactNode;
  control: ReactNode;
  children: ReactNode;
}

const CHEVRON = <ChevronRight className="chevron" />;

/** A row of a page, which opens to its lines. */
export function Fold(props: FoldProps): ReactNode {
  const { icon, title, subtitle, searching, startsOpen = false, aside, control, children } = props;
  // A search opens every row that it shows, and leaves them afterwards as they were.
  const browsing = useState(startsOpen);
  const finding = useState(true);
  const [open, setOpen] = searching ? finding : browsing;
  const [, setOpenForSearch] = finding;
  if (!searching && !finding[0]) setOpenForSearch(true);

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
        {aside}
        <span className="control-place">{control}</span>
      </div>
      {open && <div className="section-body stack">{children}</div>}
    </section>
  );
}
