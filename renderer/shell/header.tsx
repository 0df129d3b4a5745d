import { LoaderCircle, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatShort, plainLine } from '../../shared/format.ts';
import type { ModelInfo } from '../../shared/inventory.ts';
import type { View } from '../../shared/ipc.ts';
import { Button } from '../parts/controls.tsx';
import { type Choice, Menu, MenuAction, MenuActions, MenuChoices } from '../parts/menu.tsx';
import { Prompt, type Question } from '../parts/prompt.tsx';
import { CHARACTERS_QUESTION, MODEL_QUESTION, WINDOW_QUESTION } from '../parts/questions.ts';
import { cancelConnect, choose, connectAll } from '../state/engine.ts';
import { useSheet } from '../state/sheet-context.tsx';
import type { Page } from './pages.ts';

type Ask = (question: Question) => void;

const FOLLOWS_MODEL = '';
const COUNTERS: Choice<string>[] = [
  { value: FOLLOWS_MODEL, title: 'Follow the model' },
  { value: 'o200k', title: 'o200k', detail: "OpenAI's tokenizer" },
  { value: 'claude', title: 'claude', detail: 'An estimate for current Claude models' },
  { value: 'claude-legacy', title: 'claude-legacy', detail: 'An estimate for older Claude models' },
];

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

function CounterPicker({ id, chosen, ask }: { id: string; chosen: string | null; ask: Ask }): ReactNode {
  const typed =
    chosen === null || COUNTERS.some(({ value }) => value === chosen) ? [] : [{ value: chosen, title: chosen }];
  return (
    <Menu trigger={`Counter: ${id}`}>
      <MenuChoices
        heading="Counter"
        value={chosen ?? FOLLOWS_MODEL}
        choices={[...COUNTERS, ...typed]}
        onPick={(counter) => choose({ counter: counter || null })}
      />
      <MenuActions>
        <MenuAction onPick={() => ask(CHARACTERS_QUESTION)}>Count by characters…</MenuAction>
      </MenuActions>
    </Menu>
  );
}

export function Header({ page, view }: { page: Page; view: View }): ReactNode {
  const { model, counter, servers } = useSheet().inventory;
  const [question, ask] = useState<Question | null>(null);
  const connecting = servers.some((server) => server.state === 'connecting');
  return (
    <header className="page-header">
      <h1>
        <span>{page.group} ›</span> {page.title}
      </h1>
      <div className="page-actions">
        <ModelPicker model={model} ask={ask} />
        <CounterPicker id={counter.id} chosen={view.chosenCounter} ask={ask} />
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
