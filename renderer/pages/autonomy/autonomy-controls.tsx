import { ChevronDown } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { plainLine } from '../../../shared/inventory/format.ts';
import type { Autonomy, Tool } from '../../../shared/inventory/inventory.ts';
import { Tag, type Tone } from '../../parts/controls.tsx';
import { Menu, MenuChoices } from '../../parts/menu.tsx';
import { useInventory } from '../../state/drafted-context.tsx';
import { isAdjustable, type ToolState } from '../../state/drafted-inventory.ts';
import { setAutonomy } from '../../state/store.ts';
import { AUTONOMY_TITLES, describeAutonomy, type Tally } from './tally.ts';
import { adjustTogether } from './together.ts';

const CHOICES = [
  { value: 'runs', title: 'Runs', detail: 'With no question to you. The review asks you to confirm.' },
  { value: 'asks', title: 'Asks', detail: 'The client asks before each call.' },
] as const;

function toneOf({ autonomy, on }: Tally): Tone {
  if (autonomy.refused > 0) return 'danger';
  if (autonomy.asks > 0) return 'warning';
  return on > 0 ? 'strong' : 'plain';
}

interface PillProps {
  title: string;
  tools: readonly Tool[];
  text: string;
  tone: Tone;
  /** What all the tools are set to, if they agree. */
  value: 'runs' | 'asks' | undefined;
}

const Pill = memo(function Pill({ title, tools, text, tone, value }: PillProps): ReactNode {
  const { autonomyChoices } = useInventory();
  const pill = (
    <button type="button" className={`tag pill tone-${tone}`} aria-label={`When called, ${title}: ${text}`}>
      {text}
      <ChevronDown />
    </button>
  );
  return (
    <Menu trigger={pill}>
      <MenuChoices
        heading="When one of these tools is called"
        value={value}
        choices={CHOICES.filter((choice) => autonomyChoices.includes(choice.value))}
        onPick={(autonomy) => adjustTogether(tools, autonomy)}
      />
    </Menu>
  );
});

/** A section's pill, which sets all its tools that are on. */
export function SectionAutonomy({ title, tools, sum }: Pick<PillProps, 'title' | 'tools'> & { sum: Tally }): ReactNode {
  const [text, tone] = [describeAutonomy(sum), toneOf(sum)];
  if (sum.adjustable === 0) return <Tag tone={tone}>{text}</Tag>;
  const value = CHOICES.find((choice) => sum.autonomy[choice.value] === sum.on)?.value;
  return <Pill {...{ title, tools, text, tone, value }} />;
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
