import { DAY_MS } from '../../shared/budget/usage.ts';
import type { Scratch } from './scratch.ts';

/** A tool's name, or that with its input and its result. */
export type Call = string | [name: string, input: object, result?: string];

/** A Claude Code session of 30 questions over the last ten days, whose last answer calls these tools. */
export function claudeHistory(scratch: Scratch, calls: Call[], session = 'session', cwd = scratch.project): void {
  const at = (daysAgo: number) => ({
    timestamp: new Date(Date.now() - daysAgo * DAY_MS).toISOString(),
    cwd,
  });
  const questions = Array.from({ length: 30 }, (_, index) => ({
    type: 'user',
    uuid: `${session} ${index}`,
    promptSource: 'typed',
    ...at(9.5 - index * 0.3),
  }));
  const made = calls.map((call, index) => {
    const [name, input, result] = typeof call === 'string' ? [call] : call;
    return { id: `${session} ${index}`, name, input, result };
  });
  const content = made.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input }));
  const results = made
    .filter(({ result }) => result !== undefined)
    .map(({ id, result }) => ({
      type: 'user',
      uuid: `${id} result`,
      message: { content: [{ type: 'tool_result', tool_use_id: id, content: result }] },
      ...at(0),
    }));
  const answer = { type: 'assistant', message: { id: `${session} answer`, content }, ...at(0) };
  const records = [...questions, answer, ...results];
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  scratch.write(`home/.claude/projects/p/${session}.jsonl`, text);
}
