import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../e2e/support/scratch.ts';
import { claudeDesktop as client } from '../clients/claude-desktop/index.ts';
import { ConfigFiles } from '../files/config-files.ts';
import type { ServeCommand } from '../slim/entry/command.ts';
import { findRules } from './whose-rules.ts';

test('Claude Desktop is known by both its names, and by no other', async () => {
  const { environment, project, remove } = makeScratch();
  onTestFinished(remove);
  const [read, command] = [await client.reader(), { server: 'notes', project } as ServeCommand];
  const takesForStranger = (name: string) =>
    findRules({ client, read }, { name, version: '1.0.0' }, command, {
      environment,
      files: new ConfigFiles(),
    }).doubt?.includes('it was started by') ?? false;
  expect(['claude-ai', 'local-agent-mode-notes', 'cursor-vscode'].map(takesForStranger)).toEqual([false, false, true]);
});
