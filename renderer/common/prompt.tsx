import { type ReactNode, useId, useState } from 'react';
import type { Argument } from '../../shared/ipc.ts';
import { Field } from '../parts/controls.tsx';
import { choose } from '../state/engine.ts';
import { Modal } from './modal.tsx';

/** A choice that has to be typed. */
export interface Question {
  title: string;
  description: string;
  label: string;
  example: string;
  /** Shown when `read` gives null. */
  complaint: string;
  read(answer: string): Argument<'choose'> | null;
}

export function Prompt({ question, onClose }: { question: Question; onClose(): void }): ReactNode {
  const form = useId();
  const [answer, setAnswer] = useState('');
  const [refused, setRefused] = useState(false);

  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    const choice = question.read(answer.trim());
    setRefused(choice === null);
    if (choice === null) return;
    onClose();
    void choose(choice);
  };

  return (
    <Modal
      title={question.title}
      description={question.description}
      onClose={onClose}
      confirm={{ label: 'Set', type: 'submit', form }}
    >
      <form id={form} onSubmit={submit}>
        <label className="labelled">
          {question.label}
          <Field value={answer} placeholder={question.example} aria-invalid={refused} onChange={setAnswer} />
        </label>
        {refused && (
          <p className="complaint" role="alert">
            {question.complaint}
          </p>
        )}
      </form>
    </Modal>
  );
}
