import { expect, test } from 'vitest';
import { NO_SLIM } from '../../shared/inventory/slim-settings.ts';
import { stillWanted } from './changes.ts';
import { NO_EDIT, withEdit } from './slim-settings.ts';

const grouped = { ...NO_SLIM, mode: 'group', unwrapped: ['a', 'b'] };
const wanted = (slim, settings) =>
  stillWanted({ tools: [], problems: [], servers: [{ name: 'files', arrived: [], slim }] }, [
    { kind: 'slim', name: 'files', settings },
  ]).length > 0;

test('settings that the entry already has are no change, in any order', () => {
  expect(wanted(grouped, { ...grouped, unwrapped: ['b', 'a'] })).toBe(false);
  expect(wanted(grouped, { ...grouped, unwrapped: ['a'] })).toBe(true);
  expect(wanted(grouped, NO_SLIM)).toBe(true);
  expect(wanted(undefined, NO_SLIM)).toBe(false);
  expect(wanted({ ...NO_SLIM, off: ['a'] }, NO_SLIM)).toBe(false);
});

test("an edit keeps the tool's other edits, and a reset keeps the other tools'", () => {
  const edited = withEdit(withEdit(grouped, 'a', { domain: 'x' }), 'a', { description: 'Short.' });
  expect(edited).toEqual({ groups: [['a', 'x']], descriptions: [['a', 'Short.']], unwrapped: ['b', 'a'] });
  expect(withEdit(edited, 'a', NO_EDIT)).toEqual({ groups: [], descriptions: [], unwrapped: ['b'] });
});
