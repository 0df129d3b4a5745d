import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './controls.tsx';

const ICONS = { accent: Info, warning: TriangleAlert, danger: CircleAlert };

interface CalloutProps {
  tone: keyof typeof ICONS;
  children: ReactNode;
  action?: { label: string; onClick(): void } | false;
}

export function Callout({ tone, children, action }: CalloutProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`callout tone-${tone}`} role={tone === 'danger' ? 'alert' : 'note'}>
      <Icon />
      <div className="callout-text">{children}</div>
      {action && (
        <Button look="small" onClick={action.onClick}>
          {action.label}
        </Button>
      )}
    </div>
  );
}
