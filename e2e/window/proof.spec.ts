import fs from 'node:fs';
import { expect } from '@playwright/test';
import { launcherFile } from '../../electron/slim/entry/launcher.ts';
import { button, CLAUDE_JSON, claudeServers, memory, openServers, test } from './app.ts';

test('Apply asks for trust and proves the entry, and a server is connected only through it', async ({
  scratch,
  open,
}) => {
  const script = scratch.write('notes.sh', 'exec "$@"');
  scratch.write(CLAUDE_JSON, claudeServers({ notes: ['sh', script, ...memory] }));
  const original = scratch.read(CLAUDE_JSON);
  const { page } = await open();
  const [dialog, card] = [page.getByRole('dialog'), page.getByRole('listitem', { name: 'notes' })];
  await openServers(page);
  await button(page, 'Slim notes').click();
  await button(dialog, 'Connect notes').click();
  await dialog.getByRole('radio', { name: /^Trim/ }).click();
  await button(dialog, 'Add to draft').click();

  scratch.write('project/.claude/settings.json', { env: { NOTES_MODE: 'team' } });
  scratch.write(script, 'echo The licence has run out. >&2; exit 4');
  await button(page, 'Review changes').click();
  await expect(dialog).toContainText('Apply starts it');
  await button(dialog, 'Trust it').click();
  await button(dialog, 'Apply').click();
  await expect(dialog).toContainText(/status 4.*licence has run out.*Nothing was written/s);
  expect(scratch.read(CLAUDE_JSON)).toBe(original);

  scratch.write(script, 'exec "$@"');
  await button(dialog, 'Apply').click();
  await expect(dialog).toBeHidden();
  await expect(card).toContainText('Slim: trim');

  fs.rmSync(launcherFile(scratch.environment));
  await card.getByRole('button', { name: /^(?:Connect|Reconnect|Retry) notes/ }).click();
  await expect(card).toContainText(/not through its entry.*launcher \S+ is missing/);
});
