import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeScratch, type Scratch } from '../../../e2e/support/scratch.ts';
import { Workbench } from '../../../e2e/support/workbench.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import { NO_SLIM } from '../../../shared/inventory/slim-settings.ts';

const KEY = 'k3y0123456789abcdefghijKLMNOP';
let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const entry = () => JSON.parse(scratch.read('home/.claude.json') ?? '').mcpServers.s;
const withUrl = (edit: (url: string) => string) => (shown: ServerSpec) =>
  shown.transport === 'stdio' ? shown : { ...shown, url: edit(shown.url) };

async function benchWith(s: object): Promise<Workbench> {
  scratch.write('home/.claude.json', { mcpServers: { s } });
  return new Workbench(scratch, 'claude-code').listed(['a']);
}

test.each([
  [
    { command: 'serve', args: ['--old'] },
    (shown: ServerSpec) => ({ ...shown, args: ['--new'], env: [['NODE_OPTIONS', '--no-warnings']] }) as ServerSpec,
    { command: 'serve', args: ['--new'], env: { NODE_OPTIONS: '--no-warnings' } },
  ],
  [
    { type: 'http', url: 'https://a.example/mcp' },
    withUrl((url) => url.replace('/mcp', '/v2')),
    { type: 'http', url: 'https://a.example/v2' },
  ],
])('a slimmed server is edited as it is behind the gateway: %j', async (before, edit, after) => {
  const bench = await benchWith(before);
  const slim = (mode: 'trim' | 'off') => bench.apply([{ kind: 'slim', name: 's', settings: { ...NO_SLIM, mode } }]);
  await slim('trim');
  const change = await bench.draftEdit('s', (shown) => {
    expect(JSON.stringify(shown)).not.toContain('--mode');
    return edit(shown);
  });
  expect((await bench.apply([change])).refusals).toEqual([]);
  expect((await bench.inventory()).servers[0]?.slim?.mode).toBe('trim');
  expect(entry().env?.NODE_OPTIONS).toBeUndefined();
  await slim('off');
  expect(entry()).toEqual(after);
});

test('a URL keeps its masked key through an edit beside it, and not through one of that part', async () => {
  const bench = await benchWith({ type: 'http', url: `https://a.example/mcp?api_key=${KEY}` });
  const renamed = await bench.apply([
    await bench.draftEdit(
      's',
      withUrl((url) => url.replace('api_key', 'name')),
    ),
  ]);
  expect(renamed.refusals[0]?.message).toContain('Type the whole value again');
  await bench.apply([
    await bench.draftEdit(
      's',
      withUrl((url) => `${url.replace('/mcp', '/v2')}&tools=few`),
    ),
  ]);
  expect(entry().url).toBe(`https://a.example/v2?api_key=${KEY}&tools=few`);
});
