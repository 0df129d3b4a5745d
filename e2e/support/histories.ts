import { DAY_MS } from '../../shared/budget/usage.ts';
import type { Scratch } from './scratch.ts';

/** A Claude Code session of 30 questions over the last ten days, whose last answer calls these tools. */
export function claudeHistory(scratch: Scratch, calls: string[], session = 'session'): void {
  const at = (daysAgo: number) => ({
    timestamp: new Date(Date.now() - daysAgo * DAY_MS).toISOString(),
    cwd: scratch.project,
  });
  const questions = Array.from({ length: 30 }, (_, index) => ({
    type: 'user',
    uuid: `${session} ${index}`,
    promptSource: 'typed',
    ...at(9.5 - index * 0.3),
  }));
  const content = calls.map((name) => ({ type: 'tool_use', id: `${session} ${name}`, name }));
  const records = [...questions, { type: 'assistant', message: { id: `${session} answer`, content }, ...at(0) }];
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  scratch.write(`home/.claude/projects/p/${session}.jsonl`, text);
}
