import { test } from 'vitest';
import { installIn } from '../clients/bench.ts';
import { withNotes } from './pinned-commands.ts';

test('verify', async () => {
  const { scratch, run } = withNotes();
  await run('verify --connect', 3);
  scratch.env.PATH = `${installIn(scratch, 'claude-code')}:${scratch.env.PATH}`;
  await run('verify', 0, 'verify', 'verify, by kind');
});
