import { type ReactNode, useState } from 'react';
import { Button } from '../../parts/controls.tsx';

const SHOWN = 4;

/** The first few items, and the rest on request. */
export function ShortList({ children }: { children: ReactNode[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const long = children.length > SHOWN + 1;
  if (children.length === 0) return null;
  return (
    <ul className="budget-list">
      {long && !open ? children.slice(0, SHOWN) : children}
      {long && (
        <li>
          <Button look="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Show fewer' : `Show all ${children.length}`}
          </Button>
        </li>
      )}
    </ul>
  );
}
