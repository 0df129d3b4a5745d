import { expect, test } from 'vitest';
import { finderOf } from './finder.ts';
import { termsOf } from './search-words.ts';

const tool = (name: string, description: string, properties = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
});

const find = finderOf([
  tool('get_page', 'Gives one page.'),
  tool('move_page', 'Puts a page under another page.'),
  tool('update_page', 'Alters a page.', { archived: { type: 'boolean' } }),
  tool('global_search', 'Looks through titles.'),
  tool('run_audit', 'Runs a speed audit.'),
  tool('evaluate_script', 'Computes a JavaScript expression in the tab.'),
  tool('create_directory', 'Starts out empty.'),
  tool('delete_directory', 'Takes all inside along.'),
  tool('list_pull_requests', 'Those that wait.'),
  tool('remove_label', 'Takes it off.'),
  tool('drop_label', 'Takes it off.'),
  tool('machine', 'Controls one.', { action: { enum: ['reboot', 'suspend'] }, zone: { description: 'A data centre' } }),
  tool('天気', '明日の予報'),
  { name: 'odd', description: 7, title: {}, inputSchema: { properties: { a: null, b: { enum: 3 } } } },
]);
const namesFor = (query: string): string[] => find(query).map(({ name }) => name);

test.each([
  ['run javascript', 'evaluate_script'],
  ['run some js', 'evaluate_script'],
  ['find page by title', 'global_search'],
  ['make a folder', 'create_directory'],
  ['erasing folders', 'delete_directory'],
  ['my PRs', 'list_pull_requests'],
  ['archive a page', 'update_page'],
  ['reboot', 'machine'],
  ['which data centre', 'machine'],
  ['drop a label', 'drop_label'],
  ['evaluete', 'evaluate_script'],
  ['予報', '天気'],
  ['get_page', 'get_page'],
])('"%s" finds %s first', (query, name) => {
  expect(namesFor(query)[0]).toBe(name);
});

test('words that no tool has, and words that say nothing, find nothing', () => {
  expect(['', 'what is the', 'zebra', 'constructor __proto__', 'x'.repeat(100_000)].flatMap(namesFor)).toEqual([]);
});

test('the forms of a word are one term, and other words stay apart', () => {
  const families = ['create creates created creating', 'move moved moving', 'run runs running', 'copy copies copied'];
  const others = ['branch branches', 'box boxes', 'add added', 'note notes', 'not', 'file', 'fill filled'];
  const terms = [...families, ...others].map((family) => [...new Set(termsOf(family))]);
  expect(terms.filter((forms) => forms.length !== 1)).toEqual([]);
  expect(new Set(terms.flat()).size).toBe(terms.length);
});
