import { LoaderCircle, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatShort, plainLine } from '../../shared/inventory/format.ts';
import type { ModelInfo, SessionKind } from '../../shared/inventory/inventory.ts';
import type { View } from '../../shared/ipc.ts';
import { PAGE_TITLES } from '../../shared/pages.ts';
import { Prompt, type Question } from '../common/prompt.tsx';
import { MODEL_QUESTION, WINDOW_QUESTION } from '../common/questions.ts';
import { Button } from '../parts/controls.tsx';
import { type Choice, Menu, MenuAction, MenuActions, MenuChoices } from '../parts/menu.tsx';
import { useInventory } from '../state/drafted-context.tsx';
import { cancelConnect, choose, connectAll } from '../state/engine.ts';
import { CounterPicker } from './counter-picker.tsx';
import { type ClientPageId, PAGES } from './pages.ts';

type Ask = (question: Question) => void;

function ModelPicker({ model, ask }: { model: ModelInfo; ask: Ask }): ReactNode {
  const ids = [...new Set([...model.choices, ...(model.id === null ? [] : [model.id])])];
  return (
    <Menu trigger={`Model: ${plainLine(model.id ?? 'not set')}`}>
      {ids.length > 0 && (
        <MenuChoices
          heading="Model"
          value={model.id ?? undefined}
          choices={ids.map((value) => ({ value, title: plainLine(value) }))}
          onPick={(id) => choose({ model: id })}
        />
      )}
      <MenuActions>
        <MenuAction onPick={() => ask(MODEL_QUESTION)}>Another model…</MenuAction>
        <MenuAction onPick={() => ask(WINDOW_QUESTION)}>
          Size of the window…
          <small>{model.window === null ? 'Unknown' : `${formatShort(model.window)} tokens`}</small>
        </MenuAction>
        <MenuAction onPick={() => choose({ model: null, window: null })}>Follow the client's config</MenuAction>
      </MenuActions>
    </Menu>
  );
}

const SESSION_CHOICES: Choice<SessionKind>[] = [
  { value: 'interactive', title: 'Interactive', detail: 'As you run it, in a terminal' },
  { value: 'headless', title: 'Headless', detail: 'As a script or CI runs it' },
];

function SessionPicker({ session }: { session: SessionKind }): ReactNode {
  return (
    <Menu trigger={`Session: ${session}`}>
      <MenuChoices
        heading="Session to price"
        value={session}
        choices={SESSION_CHOICES}
        onPick={(picked) => choose({ session: picked })}
      />
    </Menu>
  );
}

export function Header({ page, view }: { page: ClientPageId; view: View }): ReactNode {
  const { session, model, counter, servers } = useInventory();
  const [question, ask] = useState<Question | null>(null);
  const connecting = servers.some((server) => server.state === 'connecting');
  return (
    <header className="page-header row wrapping">
      <h1>
        <span>{PAGES[page].group} ›</span> {PAGE_TITLES[page]}
      </h1>
      <div className="page-actions">
        <SessionPicker session={session} />
        <ModelPicker model={model} ask={ask} />
        <CounterPicker label={`Counter: ${counter.id}`} chosen={view.chosenCounter} />
        {connecting && (
          <Button aria-label="Cancel connecting" onClick={() => cancelConnect()}>
            Cancel
          </Button>
        )}
        <Button disabled={!servers.some((server) => server.starts)} onClick={connectAll}>
          {connecting ? <LoaderCircle className="spin" /> : <Plug />}
          Connect all
        </Button>
      </div>
      {question && <Prompt question={question} onClose={() => ask(null)} />}
    </header>
  );
}
