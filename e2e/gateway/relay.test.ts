import { expect, test } from 'vitest';
import { isRunning } from '../../electron/mcp/fixtures/processes.ts';
import { tare } from '../support/scratch.ts';
import { eventually, gateway, LIST_CHANGED, MIRROR, scratchForTest, serveArgs, startGateway, textOf } from './peer.ts';

const LONG = '{"n": 12345678901234567890, "x":1.0}';
const callText = (id: string, params: object): string =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${JSON.stringify(params).replace('"ARGS"', LONG)}}`;

async function opened(mode: string, flags: string[] = [], behaviour: string[] = []) {
  const scratch = scratchForTest();
  const peer = gateway(scratch, mode, [...MIRROR, ...behaviour], flags);
  const greeting = await peer.initialize();
  return { scratch, peer, greeting, heard: () => scratch.read('project/heard') ?? '' };
}

test.each(['trim', 'group', 'search'])(
  'in %s, long numbers keep their digits in ids, arguments and results',
  async (mode) => {
    const { peer } = await opened(mode);
    await peer.list();
    const params = await peer.wayTo('get_note', 'ARGS');
    const ids = ['9007199254740993', '9007199254740992'];
    for (const id of ids) peer.write(callText(id, params));
    await peer.request('ping');
    const arrived = (id: string) => callText(id, { name: 'get_note', arguments: 'ARGS' });
    expect(peer.lines.slice(-3, -1)).toEqual(
      ids.map((id) => `{"jsonrpc":"2.0", "id":${id}, "result":{"content":[], "structuredContent":${arrived(id)}}}`),
    );
  },
);

test("the server's pages come as one, and its change of list is followed", async () => {
  const { peer, greeting } = await opened('trim');
  expect(greeting.result.capabilities).toEqual({ tools: { listChanged: true } });
  expect(await peer.list()).toHaveLength(8);
  expect(peer.messages.at(-1).result).not.toHaveProperty('nextCursor');
  await peer.call('grow');
  expect(peer.messages.filter(({ method }) => method === LIST_CHANGED)).toHaveLength(1);
  const reply = await peer.request('tools/call', { name: 'archive_note' });
  expect(reply.result.structuredContent.params).toEqual({ name: 'archive_note' });
});

test('a ping and a cancellation pass a call that waits for the changed list, and a cancelled call never runs', async () => {
  const { peer, heard } = await opened('search', [], ['lists-on-cue']);
  await peer.list();
  const running = peer.start('tools/call', await peer.wayTo('hang', {}));
  await peer.call('grow');
  const cancelled = peer.start('tools/call', await peer.wayTo('delete_note', {}));
  const waiting = peer.call('archive_note');
  await peer.request('ping');
  for (const requestId of [running, cancelled]) peer.send({ method: 'notifications/cancelled', params: { requestId } });
  peer.send({ method: 'notifications/cue' });
  expect((await waiting).result.structuredContent.params.name).toBe('archive_note');
  expect(
    heard()
      .match(/hang|grow|ping|cancelled|cue|\w+_note/g)
      ?.join(' '),
  ).toBe('hang grow ping cancelled cancelled cue archive_note');
});

test('a reply to the server passes a call that waits for the list', async () => {
  const { peer } = await opened('search', [], ['asks-first']);
  const reply = await peer.request('tools/call', { name: 'execute', arguments: { action: 'get_note' } });
  expect(reply.result.structuredContent.params.name).toBe('get_note');
});

test('a deny holds for the very next call, amid calls that keep the gateway busy', async () => {
  const { peer, scratch } = await opened('search');
  await peer.list();
  const [busy, guarded] = [await peer.wayTo('get_note', {}), await peer.wayTo('delete_note', {})];
  for (let round = 0; round < 40; round += 1) {
    const deny = round % 2 === 0 ? [] : ['mcp__notes__delete_note'];
    for (let call = 0; call < 5; call += 1) peer.start('tools/call', busy);
    scratch.write('home/.claude/settings.json', { permissions: { deny } });
    expect((await peer.request('tools/call', guarded)).result.isError ?? false).toBe(deny.length > 0);
  }
});

test('a tool that is off is not reached through a batch, a notification or a line that does not parse', async () => {
  const { peer, heard } = await opened('trim', ['--off', 'delete_note']);
  const off = callText('"off"', { name: 'delete_note' });
  peer.write(
    `[${off}, ${callText('"on"', { name: 'get_note' })}, {"jsonrpc":"2.0","id":"list","method":"tools/list"}]`,
  );
  peer.send({ method: 'tools/call', params: { name: 'delete_note' } });
  peer.write(off.replace('}}', ',"arguments":{"n":NaN}}}'));
  const replies = Object.fromEntries((await peer.heard(Array.isArray)).map(({ id, result }) => [id, result]));
  expect(replies).toMatchObject({ off: { isError: true }, on: { content: [] }, list: { tools: { length: 7 } } });
  expect((await peer.replyTo(null)).error.code).toBe(-32700);
  await peer.request('ping');
  expect(heard()).not.toContain('delete_note');
});

test("the server's complaint about wrapped arguments comes back with the schema", async () => {
  const { peer } = await opened('search', ['--unwrap', 'list_notes']);
  await peer.list();
  const reply = await peer.call('get_note', { wrong: true });
  expect([reply.result.isError, textOf(reply)]).toEqual([
    true,
    expect.stringMatching(/not allowed\nDoes get_note.\n.*\n{"type":"object"}/),
  ]);
  expect((await peer.call('list_notes', { wrong: true })).error.code).toBe(-32602);
});

test('a client that stops reading for a while gets every byte of large results', async () => {
  const { peer, heard } = await opened('search');
  await peer.list();
  const params = await peer.wayTo('get_note', { text: 'é'.repeat(500_000) });
  peer.child.stdout.pause();
  const ids = Array.from({ length: 8 }, () => peer.start('tools/call', params));
  await eventually(() => expect(heard()).toContain('get_note'));
  peer.child.stdout.resume();
  for (const id of ids) {
    expect((await peer.replyTo(id)).result.structuredContent.params.arguments.text === 'é'.repeat(500_000)).toBe(true);
  }
});

test('a server that dies gives an error for each call in flight, and the gateway ends', async () => {
  const { peer } = await opened('group');
  await peer.list();
  const hanging = peer.start('tools/call', await peer.wayTo('hang', {}));
  for (const { error } of [await peer.call('crash'), await peer.replyTo(hanging)]) {
    expect(error.message).toMatch(/"notes" is not running. It exited with status 7/);
  }
  expect(await peer.status).toBe(1);
});

test('a server that cannot start gives the reason in answer to the handshake', async () => {
  const peer = gateway(scratchForTest(), 'trim', ['no-such-server']);
  expect((await peer.initialize()).error.message).toContain('no-such-server was not found. Install it');
  expect(await peer.status).toBe(1);
});

test.each(['its input ends', 'it gets SIGTERM'])('when %s, all that the server started ends too', async (ending) => {
  const { scratch, peer } = await opened('trim', [], ['stubborn']);
  const pids = (scratch.read('project/pids') ?? '').split(' ');
  expect(pids.map(isRunning)).toEqual([true, true, true]);
  if (ending === 'its input ends') peer.child.stdin.end();
  else peer.child.kill('SIGTERM');
  expect(await peer.status).toBe(ending === 'its input ends' ? 0 : 143);
  expect(pids.map(isRunning)).toEqual([false, false, false]);
});

test("the server finishes its work at the end of input, with its own stderr and without Electron's variable", async () => {
  const scratch = scratchForTest();
  const peer = startGateway(scratch, serveArgs('trim', MIRROR), { ELECTRON_RUN_AS_NODE: '1' });
  await peer.initialize();
  const id = peer.start('tools/call', { name: 'get_note' });
  peer.child.stdin.end();
  expect(await peer.replyTo(id)).toHaveProperty('result');
  expect(await peer.status).toBe(0);
  expect(scratch.read('project/saved')).not.toBeNull();
  expect(peer.stderr).toContain('ELECTRON_RUN_AS_NODE is undefined');
});

test('a wrong command line says what is wrong', async () => {
  expect(await tare(scratchForTest(), serveArgs('tiny', MIRROR))).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--mode takes trim, brief, group, search'),
  });
});
