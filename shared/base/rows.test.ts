import { expect, test } from 'vitest';
import { placeTool } from './rows.ts';

test.each([
  ['browser_run_code', { readOnlyHint: true }, 'execute', false],
  ['browser_evaluate', { destructiveHint: true }, 'execute', false],
  ['executeCommand', {}, 'execute', false],
  ['write_file', { destructiveHint: true, openWorldHint: true }, 'overwrite', false],
  ['peek', { destructiveHint: true, readOnlyHint: true }, 'read', false],
  ['get_page', { readOnlyHint: true, openWorldHint: true }, 'external', false],
  ['get-env', { readOnlyHint: true }, 'sensitive', false],
  ['delete_all', { readOnlyHint: false }, 'change', false],
  ['repo_list_branches', {}, 'read', true],
  ['get_run_command', {}, 'read', true],
  ['list_secrets', {}, 'sensitive', true],
  ['delete_issue', {}, 'overwrite', true],
  ['createIssue', {}, 'change', true],
  ['get_or_create_user', {}, 'change', true],
  ['find_and_replace', {}, 'overwrite', true],
  ['mark_as_read', {}, 'change', true],
  ['query', {}, 'execute', true],
  ['query', { readOnlyHint: true }, 'read', false],
  ['search_replace', {}, 'overwrite', true],
  ['list_add_item', {}, 'change', true],
  ['fetch_and_run', {}, 'execute', false],
  ['get_and_burn', {}, 'external', false],
  ['get_merge_request', {}, 'read', true],
  ['weather', {}, 'external', false],
])('%s with %j goes under %s', (name, hints, row, guessed) => {
  expect(placeTool(name, hints)).toEqual({ row, guessed });
});
