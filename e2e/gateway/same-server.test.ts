import { expect, test } from 'vitest';
import { REFERENCE_SERVERS } from '../support/scratch.ts';
import { CLAUDE_CODE, gateway, LIST_CHANGED, type Message, MODES, Peer, scratchForTest } from './peer.ts';

const CAPABLE = { roots: { listChanged: true }, sampling: {}, elicitation: { form: {} } };
const DOCUMENT = 'demo://resource/static/document/architecture.md';

/** All that the server says in one exchange, as it wrote it. Ids are the script's own, so they are the same each time. */
async function exchange(peer: Peer): Promise<string[]> {
  const ask = (id: string, method: string, params: object = {}): Promise<Message> => {
    peer.send({ id, method, params });
    return peer.replyTo(id);
  };
  const call = async (name: string, args: object = {}, more: object = {}): Promise<Message> =>
    ask(name, 'tools/call', { ...(await peer.wayTo(name, args)), ...more });
  peer.answers['roots/list'] = { roots: [{ uri: 'file:///work', name: 'work' }] };

  await peer.initialize(CLAUDE_CODE, CAPABLE);
  await peer.heard(({ params }) => /Roots updated/.test(params?.data));
  await peer.list();
  await call('echo', { message: 'héllo \u2028 "there"' });
  await call('get-structured-content', { location: 'Chicago' });
  await call('get-tiny-image');
  await call('get-annotated-message', { messageType: 'error', includeImage: true });
  await call('get-resource-reference', { resourceId: 0.5 });
  await call('get-roots-list');
  await call('trigger-sampling-request', { prompt: 'Hello' });
  await call('trigger-elicitation-request');
  await call('gzip-file-as-resource', { name: 'a.gz', data: 'data:text/plain,a' });
  await call('trigger-long-running-operation', { duration: 0.03, steps: 3 }, { _meta: { progressToken: 'steps' } });

  const slow = await peer.wayTo('trigger-long-running-operation', { duration: 0.05, steps: 1 });
  peer.write(
    [
      { id: 'cancelled', method: 'tools/call', params: slow },
      { method: 'notifications/cancelled', params: { requestId: 'cancelled' } },
    ]
      .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
      .join('\n'),
  );
  await ask(
    'outlasts it',
    'tools/call',
    await peer.wayTo('trigger-long-running-operation', { duration: 0.1, steps: 1 }),
  );

  await ask('resources', 'resources/list');
  await ask('templates', 'resources/templates/list');
  await ask('read', 'resources/read', { uri: DOCUMENT });
  await ask('missing', 'resources/read', { uri: 'demo://nothing' });
  await ask('subscribe', 'resources/subscribe', { uri: DOCUMENT });
  await ask('prompts', 'prompts/list');
  await ask('prompt', 'prompts/get', { name: 'args-prompt', arguments: { city: 'Oslo' } });
  const ref = { type: 'ref/prompt', name: 'completable-prompt' };
  await ask('complete', 'completion/complete', { ref, argument: { name: 'department', value: 'E' } });
  await ask('level', 'logging/setLevel', { level: 'debug' });
  await ask('unknown', 'no/such/method');
  peer.answers['roots/list'] = { roots: [] };
  peer.send({ method: 'notifications/roots/list_changed' });
  await peer.heard(({ params }) => /Roots updated: 0/.test(params?.data));
  await ask('ping', 'ping');

  // Numbered after the handshake are the list itself, and the questions that find the way to a tool.
  const isOwn = ({ id, method }: Message): boolean => !method && typeof id === 'number' && id > 1;
  return peer.lines.filter((_line, index) => !isOwn(peer.messages[index]));
}

test('an exchange with server-everything gives the same bytes directly and in each mode', async () => {
  const scratch = scratchForTest();
  const { everything } = REFERENCE_SERVERS;
  const direct = new Peer(everything, scratch.project, scratch.env);
  const [expected = [], ...through] = await Promise.all(
    [direct, ...MODES.map((mode) => gateway(scratch, mode, everything))].map(exchange),
  );
  for (const lines of through) expect(lines).toEqual(expected);

  const methods = [LIST_CHANGED, 'notifications/resources/list_changed', 'notifications/progress', 'roots/list'];
  const fields = ['instructions', 'structuredContent', 'image', 'isError', 'error', 'contents', 'messages'];
  for (const word of [...methods, 'sampling/createMessage', 'elicitation/create', ...fields]) {
    expect(expected.join()).toContain(`"${word}"`);
  }
  expect(expected.join()).not.toContain('"id":"cancelled"');
});

function sampleOf(schema: Message): unknown {
  if (schema.enum) return schema.enum[0];
  // Left out, one tool's address would default to a public host.
  if (schema.format === 'uri') return 'data:text/plain,a';
  if (schema.type === 'array') return [sampleOf(schema.items)];
  if (schema.type !== 'object') return { string: 'a "é"', boolean: true }[schema.type] ?? schema.minimum ?? 0.01;
  return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, sampleOf(inner)]));
}

test.each(Object.entries(REFERENCE_SERVERS))(
  'every tool of %s is reached in each mode, with its arguments unchanged',
  async (_name, server) => {
    const scratch = scratchForTest();
    const env = { MEMORY_FILE_PATH: `${scratch.root}/memory.jsonl` };
    Object.assign(scratch.env, env);
    const direct = new Peer(server, scratch.project, scratch.env);
    const peers = MODES.map((mode) => gateway(scratch, mode, ['sh', '-c', `tee ../${mode} | "$@"`, 'sh', ...server]));
    const [names = [], ...shown] = await Promise.all(
      [direct, ...peers].map(async (peer) => {
        await peer.initialize(CLAUDE_CODE, CAPABLE);
        await peer.request('ping');
        return peer.list();
      }),
    );
    expect(shown[0]).toEqual(names);
    expect(shown[1]).toEqual([...names, 'describe_tool']);
    // A tool that would be alone in its group keeps its name.
    for (const wrapped of shown.slice(2)) expect(wrapped.filter((name) => names.includes(name)).length).toBeLessThan(4);

    const calls = direct.tools.map(({ name, inputSchema }) => ({ name, arguments: sampleOf(inputSchema) }));
    for (const [index, peer] of peers.entries()) {
      for (const call of calls) await peer.call(call.name, call.arguments);
      await peer.request('ping');
      const heard = (scratch.read(MODES[index] ?? '') ?? '').trim().split('\n');
      const made = heard.map((line) => JSON.parse(line)).filter(({ method }) => method === 'tools/call');
      expect(made.map(({ params }) => params)).toEqual(calls);
    }
  },
);
