// OpenCode opens its system prompt with a text of its own for each family of models.
import type { Major } from './locations.ts';

export interface Family {
  name: string;
  /** Held against the model's id. */
  ids: RegExp;
  /** It also takes every model of these providers. */
  providers?: string[];
  /** An id with which it is measured. */
  sample: string;
  /** The plugin of release 2 that brings it. */
  plugin?: string;
  /** It has the advice that comes and goes with some built-ins. */
  advises?: true;
}

export const ANY_MODEL: Family = { name: 'any', ids: /^/, sample: 'mock-1', advises: true };

/** The first that matches counts. */
export const FAMILIES: Readonly<Record<Major, readonly Family[]>> = {
  1: [
    { name: 'muse', ids: /muse/, sample: 'muse-1' },
    { name: 'gpt-4', ids: /gpt-4|o1|o3/, sample: 'gpt-4.1' },
    { name: 'gpt-6', ids: /gpt-6/, sample: 'gpt-6.1' },
    { name: 'codex', ids: /^(?=.*gpt).*codex/, sample: 'gpt-5-codex' },
    { name: 'gpt', ids: /gpt/, sample: 'gpt-5.1' },
    { name: 'gemini', ids: /gemini-/, sample: 'gemini-3' },
    { name: 'claude', ids: /claude/, sample: 'claude-5' },
    { name: 'trinity', ids: /trinity/i, sample: 'trinity-1' },
    { name: 'kimi', ids: /kimi/i, providers: ['kimi-for-coding', 'moonshotai', 'moonshotai-cn'], sample: 'kimi-2' },
  ],
  2: [
    { name: 'muse', ids: /muse/i, sample: 'muse-1', plugin: 'opencode.prompt.meta' },
    { name: 'trinity', ids: /trinity/i, sample: 'trinity-1', plugin: 'opencode.prompt.arcee' },
    { name: 'kimi', ids: /kimi/i, sample: 'kimi-2', plugin: 'opencode.prompt.kimi' },
    {
      name: 'astra',
      ids: /^(?=.*gpt).*astra/i,
      sample: 'gpt-6-astra',
      plugin: 'opencode.prompt.openai',
      advises: true,
    },
    { name: 'gpt', ids: /gpt/i, sample: 'gpt-5.1', plugin: 'opencode.prompt.openai', advises: true },
    { name: 'claude', ids: /claude/i, sample: 'claude-5', plugin: 'opencode.prompt.anthropic', advises: true },
  ],
};
