import { expect, test } from 'vitest';
import { searchBy } from './search.ts';

const NAMES = ['create_issue github', 'create_branch github', 'create_issue linear', 'Tâche notes'];

test.each([
  ['create-issue', [0, 2]],
  ['github/create_issue', [0]],
  ['tache', [3]],
  ['issue_create', []],
])('%s', (query, found) => {
  expect(searchBy(String)(NAMES, query)).toEqual(found.map((at) => NAMES[at]));
});
