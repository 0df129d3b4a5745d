import { expect, test } from 'vitest';
import { toolId } from '../../shared/inventory/inventory.ts';
import { stillWanted, withChanges, withServer, withTools } from './changes.ts';

const tool = (name, rest = {}) => ({
  server: null,
  name,
  id: toolId({ server: null, name }),
  ruleName: name,
  enabled: true,
  ...rest,
});
const off = (name) => ({ kind: 'tool', server: null, name, enabled: false });

const [edit, write, read, skill] = [
  tool('edit'),
  tool('write', { ruleName: 'edit' }),
  tool('read', { enabled: false }),
  tool('skill', { fixed: 'No rule removes it.' }),
];
const memory = { name: 'memory', enabled: true, starts: true, measuredAt: 1, newTools: 'on', arrived: [] };
const inventory = { tools: [edit, write, read, skill], servers: [memory], problems: [] };

test('only switches that can move, and do, become changes', () => {
  expect(withTools(inventory, [], [edit, read, skill], () => false)).toEqual([off('edit')]);
});

test('moving a switch back leaves no change, also through a tool that shares its rule', () => {
  expect(withTools(inventory, [off('edit')], [write], () => true)).toEqual([]);
  expect(withServer(withServer([], memory, false), memory, true)).toEqual([]);
});

test('a new change is dropped where it is true, or has no subject', () => {
  expect(stillWanted(inventory, [off('edit'), off('read'), off('gone')])).toEqual([off('edit')]);
});

test('a change that was drafted waits for its subject', () => {
  const drafted = [off('gone')];
  expect(stillWanted(inventory, drafted, new Set(drafted))).toEqual(drafted);
});

const asks = (name) => ({ kind: 'autonomy', server: null, name, autonomy: 'asks' });

test('a change replaces one of its kind to a tool that shares its rule, and no other', () => {
  expect(withChanges(inventory, [asks('edit'), off('edit')], [asks('write')])).toEqual([off('edit'), asks('write')]);
});

test('Runs or Asks goes once it is true, or once the tool is off', () => {
  const running = { ...inventory, tools: [{ ...edit, autonomy: 'runs' }, read, { ...skill, autonomy: 'asks' }] };
  expect(stillWanted(running, [asks('edit'), asks('read'), asks('skill')])).toEqual([asks('edit')]);
  expect(stillWanted(running, [asks('edit'), off('edit')])).toEqual([off('edit')]);
});

test('a tool that is on is worth switching on only while it has just arrived', () => {
  const ref = { server: 'memory', name: 'fresh' };
  const keep = { kind: 'tool', ...ref, enabled: true };
  const settled = { ...inventory, tools: [tool('fresh', { ...ref, id: toolId(ref) })] };
  expect(stillWanted(settled, [keep])).toEqual([]);
  expect(stillWanted({ ...settled, servers: [{ ...memory, arrived: ['fresh'] }] }, [keep])).toEqual([keep]);
});

test('a deny by name holds until the server is listed without that tool', () => {
  const deny = { kind: 'tool', server: 'memory', name: 'unseen', enabled: false };
  expect(stillWanted({ ...inventory, servers: [{ ...memory, measuredAt: null }] }, [deny])).toEqual([deny]);
  expect(stillWanted(inventory, [deny])).toEqual([]);
});
