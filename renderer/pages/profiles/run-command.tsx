import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../parts/controls.tsx';
import { attempt } from '../../state/engine.ts';
import { showNotice } from '../../state/store.ts';

const copy = (text: string): Promise<void> =>
  attempt(async () => {
    await window.tare.copyText({ text });
    showNotice({ tone: 'done', text: "Copied. Run it in a terminal, in the project's folder." });
  });

export function RunCommand({ name, command }: { name: string; command: string }): ReactNode {
  return (
    <div className="profile-command row wrapping">
      <span className="muted">For one session</span>
      <code className="clip">{command}</code>
      <Button look="icon" aria-label={`Copy the command for ${name}`} onClick={() => copy(command)}>
        <Copy />
      </Button>
    </div>
  );
}
