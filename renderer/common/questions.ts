import { parseTokens } from '../../shared/budget/budget.ts';
import type { Question } from './prompt.tsx';

export const MODEL_QUESTION: Question = {
  title: 'Another model',
  description:
    "The model sets the window's size, the counter and how definitions are wrapped. Your config is not changed.",
  label: 'Model ID',
  example: 'As your client names it',
  complaint: "Type the model's ID.",
  read: (model) => (model ? { model } : null),
};

export const WINDOW_QUESTION: Question = {
  title: 'Size of the context window',
  description: "You will find it in the model's documentation, or in the settings of the server that runs it.",
  label: 'Tokens',
  example: '128000 or 128K',
  complaint: 'Type a number of tokens, such as 128000, 128K or 1M.',
  read(answer: string): { window: number } | null {
    const size = parseTokens(answer) ?? 0;
    return Number.isSafeInteger(size) && size > 0 ? { window: size } : null;
  },
};

export const CHARACTERS_QUESTION: Question = {
  title: 'Count by characters',
  description: 'For a model whose tokenizer Tare does not have: characters divided by this number, rounded up.',
  label: 'Characters to a token',
  example: '4',
  complaint: 'Type a number above zero, such as 4 or 3.5.',
  read: (answer) => (/^\d+(\.\d+)?$/.test(answer) && Number(answer) > 0 ? { counter: `chars:${answer}` } : null),
};
