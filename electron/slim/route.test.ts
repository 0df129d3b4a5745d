import { expect, test } from 'vitest';
import { presentIn } from '../../build/slim/reach.ts';
import { type Route, Router } from './route.ts';

const inputSchema = {
  type: 'object',
  properties: { id: { type: 'number' }, url: { type: 'string', format: 'uri' }, constructor: { type: 'string' } },
  required: ['id'],
};
const TOOLS = [
  { name: 'get_issue', description: 'Reads a ticket', inputSchema },
  { name: 'list_issues', description: 'Lists them', inputSchema: { type: 'object' } },
  { name: 'purge', description: 'Removes the old', inputSchema: { type: 'object' } },
  { name: 'delete', description: 'Removes everything', inputSchema: { type: 'object' } },
];
const group = new Router(presentIn('group', TOOLS));
const search = new Router(presentIn('search', TOOLS));
const said = (route: Route): string =>
  route.kind === 'answer' ? (route.result.content as [{ text: string }])[0].text : '';

test('passes arguments on unchanged, and leaves the schema alone', () => {
  const args = { id: 1, url: 'not a URI' };
  const call = { kind: 'call', name: 'get_issue', arguments: args, operation: TOOLS[0] };
  expect(group.route('issue_read', { action: 'get_issue', arguments: args, wait_for_previous: true })).toEqual(call);
  expect(group.route('issue_read', { action: 'get_issue', arguments: JSON.stringify(args) })).toEqual(call);
  expect(search.route('execute', { action: 'get_issue', args })).toEqual(call);
  expect(Object.getOwnPropertyNames(inputSchema)).toEqual(['type', 'properties', 'required']);
});

test.each([
  [{ args: { id: 'one' } }, /id: .*"number"/],
  [{}, /required property "id"/],
  [{ args: { id: 1, URL: 'x' } }, /no argument "URL". The nearest is "url"/],
  [{ args: [1] }, /must be an object/],
  [{ args: { id: 1 }, url: 'x' }, /inside "args".*url/],
])('answers %j with the cause and the schema', (given, cause) => {
  const route = search.route('execute', { action: 'get_issue', ...given });
  expect(route).toMatchObject({ result: { isError: true } });
  expect(said(route)).toMatch(cause);
  expect(said(route)).toContain(JSON.stringify(inputSchema));
});

test.each([
  ['issue_read', { resource: 'issue', action: 'get' }, 'Nearest: issue_read with action "get_issue"'],
  ['issue_read', { action: 'delete' }, 'in another tool'],
  ['issue_read', null, 'no such action'],
  ['__proto__', {}, 'no such tool'],
])('refuses %s with %j', (name, args, text) => {
  expect(group.route(name, args)).toMatchObject({ result: { isError: true } });
  expect(said(group.route(name, args))).toContain(text);
});

test('a hook or a view reaches a wrapped tool by its own name', () => {
  for (const router of [group, search])
    expect(router.route('get_issue', { id: 1 })).toEqual({
      kind: 'call',
      name: 'get_issue',
      arguments: { id: 1 },
      operation: null,
    });
});

test('describe_tool and search give the schema and the description', () => {
  for (const name of ['get_issue', 'mcp__tracker__get_issue'])
    expect(JSON.parse(said(group.route('describe_tool', { name })))).toEqual(TOOLS[0]);
  expect(JSON.parse(said(search.route('search', { query: 'the tickets' })))).toEqual(TOOLS.slice(0, 2));
});
