import type { ReactNode } from 'react';
import { formatList, plainLine, plural } from '../../shared/inventory/format.ts';
import type { Tool } from '../../shared/inventory/inventory.ts';
import { toolsOf } from '../../shared/inventory/tool-index.ts';
import { Button } from '../parts/controls.tsx';
import { useFromDrafted, useInventory } from '../state/drafted-context.tsx';
import { showNotice, switchTools } from '../state/store.ts';
import { serverTitle } from './server-status.tsx';

/** A loader stays, since without it every other tool is sent whole. */
const switchAllOff = (tools: readonly Tool[]): void =>
  switchTools(
    tools.filter((tool) => !tool.loader),
    () => false,
  );

function keepOnlyReading(tools: readonly Tool[]): void {
  switchTools(tools, (tool) => tool.reading);
  const guessed = tools.filter((tool) => tool.reading && tool.guessed).map((tool) => plainLine(tool.name));
  if (guessed.length === 0) return;
  const kept = plural(tools.filter((tool) => tool.reading).length, 'reading tool');
  showNotice({
    tone: 'done',
    text: `Kept ${kept}. Guessed from the name alone, so worth a look: ${formatList(guessed)}.`,
  });
}

/** Switches all of one server's tools at once. Null: the built-ins. */
export function ServerShortcuts({ server, children }: { server: string | null; children?: ReactNode }): ReactNode {
  const tools = toolsOf(useInventory(), server);
  const switchable = useFromDrafted(({ stateOf }) => tools[0] && !stateOf(tools[0]).serverOff);
  if (!switchable) return null;
  return (
    <fieldset className="shortcuts row wrapping" aria-label={`Tools of ${serverTitle(server)}`}>
      <Button look="small" onClick={() => switchTools(tools, () => true)}>
        All on
      </Button>
      <Button look="small" onClick={() => switchAllOff(tools)}>
        All off
      </Button>
      <Button look="small" onClick={() => keepOnlyReading(tools)}>
        Keep only reading tools
      </Button>
      {children}
    </fieldset>
  );
}
