import { type ReactNode, useState } from 'react';
import { ANTHROPIC_COUNTER, WHAT_IS_SENT } from '../../shared/inventory/anthropic-counter.ts';
import { Modal } from '../common/modal.tsx';
import { Prompt } from '../common/prompt.tsx';
import { CHARACTERS_QUESTION } from '../common/questions.ts';
import { type Choice, Menu, MenuAction, MenuActions, MenuChoices } from '../parts/menu.tsx';
import { choose } from '../state/engine.ts';
import { useStore } from '../state/store.ts';

const FOLLOWS_MODEL = '';
const COUNTERS: Choice<string>[] = [
  { value: FOLLOWS_MODEL, title: 'Follow the model' },
  { value: 'o200k', title: 'o200k', detail: "OpenAI's tokenizer" },
  { value: 'qwen', title: 'qwen', detail: "Qwen3's tokenizer, for local models. Installed separately" },
  { value: 'claude', title: 'claude', detail: 'An estimate for current Claude models' },
  { value: 'claude-legacy', title: 'claude-legacy', detail: 'An estimate for older Claude models' },
  { value: ANTHROPIC_COUNTER, title: 'anthropic…', detail: "Claude's own counts, from Anthropic's API" },
];

/** With no `chosen`, none is ticked and any can be picked. */
export function CounterPicker({ label, chosen }: { label: string; chosen?: string | null }): ReactNode {
  const [asking, setAsking] = useState(false);
  const [telling, setTelling] = useState(false);
  const hasKey = useStore(({ view }) => view?.hasAnthropicKey);
  const pick = (counter: string): unknown =>
    counter === ANTHROPIC_COUNTER ? setTelling(true) : choose({ counter: counter || null });
  const agree = (): void => {
    setTelling(false);
    void choose({ counter: ANTHROPIC_COUNTER });
  };
  const typed = !chosen || COUNTERS.some(({ value }) => value === chosen) ? [] : [{ value: chosen, title: chosen }];
  return (
    <>
      <Menu trigger={label}>
        <MenuChoices
          heading="Counter"
          value={chosen === null ? FOLLOWS_MODEL : chosen}
          choices={[...COUNTERS, ...typed]}
          onPick={pick}
        />
        <MenuActions>
          <MenuAction onPick={() => setAsking(true)}>Count by characters…</MenuAction>
        </MenuActions>
      </Menu>
      {asking && <Prompt question={CHARACTERS_QUESTION} onClose={() => setAsking(false)} />}
      {telling && (
        <Modal
          title="Count with Anthropic's API?"
          description={`${WHAT_IS_SENT} ${hasKey ? 'The first count can take a few minutes.' : 'It needs your key: set ANTHROPIC_API_KEY, and start Tare again.'}`}
          onClose={() => setTelling(false)}
          confirm={hasKey ? { label: 'Send and count', onClick: agree } : undefined}
        />
      )}
    </>
  );
}
