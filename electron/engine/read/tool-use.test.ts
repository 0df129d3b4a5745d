import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import { addressesOf } from '../../slim/address.ts';
import { toolUseIn } from './tool-use.ts';
import { usageOf } from './usage-watch.ts';

test('a call through the gateway counts for its operation', async () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const names = ['get_issue', 'list_users', 'tabs'];
  scratch.write('home/.claude.json', { mcpServers: { s: { command: 'run' } } });
  const calls = [
    ['issue_read', { ...addressesOf(names).get('get_issue'), arguments: { id: 1 } }],
    ['execute', { action: 'get_issue', args: {} }],
    ['get_issue', { id: 1 }],
    ['issue_read', { resource: 'issue', action: 'help' }],
    ['tabs', { action: 'list_users' }],
  ];
  const common = { timestamp: new Date().toISOString(), cwd: scratch.project };
  const content = calls.map(([name, input], id) => ({ type: 'tool_use', id: `${id}`, name: `mcp__s__${name}`, input }));
  const lines = [
    { ...common, type: 'user', promptSource: 'typed', uuid: 'q' },
    { ...common, type: 'assistant', message: { id: 'm', content } },
  ];
  scratch.write('home/.claude/projects/p/a.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const snapshot = await (await new Workbench(scratch, 'claude-code').listed(names)).load();
  const { here } = toolUseIn(await usageOf(scratch.environment, snapshot.target), snapshot);
  expect(Object.fromEntries(here?.tools.map(({ wireName, calls }) => [wireName, calls]) ?? [])).toEqual({
    mcp__s__get_issue: 3,
    mcp__s__issue_read: 1,
    mcp__s__tabs: 1,
  });
});
