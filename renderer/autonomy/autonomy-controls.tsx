import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { plainLine } from '../../shared/format.ts';
import type { Autonomy, Tool } from '../../shared/inventory.ts';
import { Tag, type Tone } from '../parts/controls.tsx';
import { Menu, MenuChoices } from '../parts/menu.tsx';
import { isAdjustable, type ToolState } from '../state/sheet.ts';
import { setAutonomy } from '../state/store.ts';
import { AUTONOMY_TITLES, describeAutonomy, type Tally } from './tally.ts';

const CHOICES = [
  { value: 'runs', title: 'Runs', detail: 'With no question to you. The review asks you to confirm.' },
  { value: 'asks', title: 'Asks', detail: 'The client asks before each call.' },
] as const;

function toneOf({ autonomy, on }: Tally): Tone {
  if (autonomy.refused > 0) return 'danger';
  if (autonomy.asks > 0) return 'warning';
  return on > 0 ? 'strong' : 'plain';
}

/** A section's pill, which sets all its tools that are on. */
export function SectionAutonomy({ title, sum }: { title: string; sum: Tally }): ReactNode {
  const text = describeAutonomy(sum);
  if (sum.adjustable.length === 0) return <Tag tone={toneOf(sum)}>{text}</Tag>;
  const pill = (
    <button type="button" className={`tag pill tone-${toneOf(sum)}`} aria-label={`When called, ${title}: ${text}`}>
      {text}
      <ChevronDown />
    </button>
  );
  return (
    <Menu trigger={pill}>
      <MenuChoices
        heading="When one of these tools is called"
        value={CHOICES.find(({ value }) => sum.autonomy[value] === sum.on)?.value}
        choices={[...CHOICES]}
        onPick={(autonomy) => setAutonomy(sum.adjustable, autonomy)}
      />
    </Menu>
  );
}

const opposite = (autonomy: Autonomy): 'runs' | 'asks' => (autonomy === 'runs' ? 'asks' : 'runs');

/** A plain button and not a menu, since a row may hold hundreds. */
export function LineAutonomy({ tool, state }: { tool: Tool; state: ToolState }): ReactNode {
  const { autonomy, autonomyPending, on } = state;
  if (!isAdjustable(tool, state)) return <span className="line-autonomy">{on && AUTONOMY_TITLES[autonomy]}</span>;
  const step = `Change to ${AUTONOMY_TITLES[opposite(autonomy)]}`;
  return (
    <button
      type="button"
      className="line-autonomy"
      data-autonomy={autonomy}
      data-pending={autonomyPending}
      title={step}
      aria-label={`When called, ${plainLine(tool.name)}: ${AUTONOMY_TITLES[autonomy]}. ${step}`}
      onClick={() => setAutonomy([tool], opposite(autonomy))}
    >
      {AUTONOMY_TITLES[autonomy]}
    </button>
  );
}
