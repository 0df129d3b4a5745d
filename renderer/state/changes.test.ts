import { expect, test } from 'vitest';
import { toolId } from '../../shared/inventory.ts';
import { stillWanted, withServer, withTools } from './changes.ts';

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
const memory = { name: 'memory', enabled: true };
const inventory = { tools: [edit, write, read, skill], servers: [memory], problems: [] };

test('only switches that can move, and do, become changes', () => {
  expect(withTools(inventory, [], [edit, read, skill], () => false)).toEqual([off('edit')]);
});

test('moving a switch back leaves no change, also through a tool that shares its rule', () => {
  expect(withTools(inventory, [off('edit')], [write], () => true)).toEqual([]);
  expect(withServer(withServer([], memory, false), memory, true)).toEqual([]);
});

test('a new inventory drops what has become true and what is gone', () => {
  expect(stillWanted(inventory, [off('edit'), off('read'), off('gone')])).toEqual([off('edit')]);
});

test('a change outlasts a file that is broken for a moment', () => {
  expect(stillWanted({ ...inventory, problems: [{ kind: 'broken' }] }, [off('gone')])).toEqual([off('gone')]);
});
