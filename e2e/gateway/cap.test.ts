import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { REFERENCE_SERVERS, type Scratch } from '../support/scratch.ts';
import { CLAUDE_CODE, gateway, type Message, Peer, scratchForTest, serveArgs, startGateway, textOf } from './peer.ts';

const CAP = 400;
const FLAGS = ['--max-result', String(CAP)];
const LOG = Array.from({ length: 600 }, (_, line) => `line ${line}: "Åsa" 🦊 said ${line * 7919}`).join('\n');
const NOTE = /\n\[Tare cut ([\d,]+) of [\d,]+ characters here\..*?\]\n/;

async function started(peer: Peer, client: object = CLAUDE_CODE): Promise<Peer> {
  await peer.initialize(client);
  await peer.list();
  return peer;
}

const capped = (scratch: Scratch, server: string[], mode = 'off'): Promise<Peer> =>
  started(gateway(scratch, mode, server, FLAGS));

const idIn = (text: string): string | undefined => /with id \W+(\w+)/.exec(text)?.[1];

async function readAll(peer: Peer, id: string | undefined): Promise<string> {
  let [text, from]: [string, string | undefined] = ['', '0'];
  while (from !== undefined) {
    const part = textOf(await peer.call('read_result', { id, from: Number(from) }));
    expect(countTokens(part)).toBeLessThanOrEqual(CAP);
    expect(part).not.toMatch(/\p{Cs}/u);
    text += part.slice(0, part.lastIndexOf('\n'));
    from = /Go on with from (\d+)\.\]$/.exec(part)?.[1];
  }
  return text;
}

function expectValid(peer: Peer, tool: string, { result }: Message): void {
  const ajv = new Ajv({ strict: false });
  ajv.validate(peer.tools.find(({ name }) => name === tool).outputSchema, result.structuredContent);
  expect(ajv.errors).toBeNull();
}

test.each(['off', 'brief', 'search'])('in %s, a long file keeps its ends, and all of it can be read', async (mode) => {
  const scratch = scratchForTest();
  const file = scratch.write('project/log.txt', LOG);
  const peer = await capped(scratch, REFERENCE_SERVERS.filesystem, mode);
  const reply = await peer.call('read_text_file', { path: file });

  for (const text of [textOf(reply), reply.result.structuredContent.content]) {
    const [head, missing, tail] = text.split(NOTE);
    expect([LOG.startsWith(head), LOG.endsWith(tail)]).toEqual([true, true]);
    expect(tail).toContain('line 599');
    expect(head.length + Number(missing.replaceAll(',', '')) + tail.length).toBe(LOG.length);
    expect(text).toContain(`read_result with id "${idIn(textOf(reply))}" and from ${head.length},`);
  }
  for (const sent of [textOf(reply), JSON.stringify(reply.result.structuredContent)]) {
    expect(countTokens(sent)).toBeLessThanOrEqual(CAP);
    expect(countTokens(sent)).toBeGreaterThan(CAP * 0.9);
  }
  if (mode !== 'search') expectValid(peer, 'read_text_file', reply);
  const id = idIn(textOf(reply));
  expect(await readAll(peer, id)).toBe(LOG);
  expect(textOf(await peer.call('read_result', { id, find: `SAID ${300 * 7919}` }))).toMatch(/^line 300: /);
  const holding = fs
    .readdirSync(scratch.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((other) => fs.readFileSync(other, 'utf8').includes('line 300: '));
  expect(holding).toEqual([file]);
});

test('results within the cap, and images of any size, pass byte for byte', async () => {
  const scratch = scratchForTest();
  // More bytes than the cap has tokens, so it is counted.
  const text = scratch.write('project/short.txt', 'A few plain words. '.repeat(60));
  const image = scratch.write('project/photo.png', LOG);
  const linesOf = async (peer: Peer): Promise<string[]> => {
    await peer.call('read_text_file', { path: text });
    await peer.call('read_media_file', { path: image });
    return peer.lines.slice(-2);
  };
  const direct = await linesOf(await started(new Peer(REFERENCE_SERVERS.filesystem, scratch.project, scratch.env)));
  expect(direct).toEqual([expect.stringContaining('plain words'), expect.stringContaining('image/png')]);
  expect(await linesOf(await capped(scratch, REFERENCE_SERVERS.filesystem))).toEqual(direct);
});

test('lists in structured content lose their middle, say so, and stay valid', async () => {
  const scratch = scratchForTest();
  const entities = Array.from({ length: 150 }, (_, at) => ({
    name: `n${at}`,
    entityType: 'note',
    observations: ['a'],
  }));
  const env = { MEMORY_FILE_PATH: path.join(scratch.root, 'graph.jsonl') };
  const peer = await started(startGateway(scratch, serveArgs('off', REFERENCE_SERVERS.memory, FLAGS), env));
  await peer.call('create_entities', { entities });
  const reply = await peer.call('read_graph');

  const { structuredContent } = reply.result;
  const sent = JSON.stringify(structuredContent);
  expect(countTokens(sent)).toBeLessThanOrEqual(CAP);
  expectValid(peer, 'read_graph', reply);
  expect([structuredContent.entities[0], structuredContent.entities.at(-1)]).toEqual([entities[0], entities.at(-1)]);
  expect(JSON.parse(await readAll(peer, idIn(sent)))).toEqual({ entities, relations: [] });
});

test('the result of a task is capped, and a wrong call of the reader says what to do', async () => {
  const peer = await capped(scratchForTest(), REFERENCE_SERVERS.everything);
  const call = { name: 'simulate-research-query', arguments: { topic: LOG }, task: { ttl: 60_000 } };
  const { taskId } = (await peer.request('tools/call', call)).result.task;
  const text = textOf(await peer.request('tasks/result', { taskId }));
  expect(countTokens(text)).toBeLessThanOrEqual(CAP);

  const id = idIn(text);
  for (const [args, cause] of [
    [{}, 'Give "id"'],
    [{ id, offset: 5 }, 'nothing else but "from" or "find"'],
    [{ id: 'r0' }, 'Make the first call again'],
    [{ id, from: -1 }, '"from" must be a whole number from 0 to'],
    [{ id, from: 1e9 }, '"from" must be a whole number from 0 to'],
    [{ id, find: 5 }, '"find" must be a text'],
  ] as const) {
    const { result } = await peer.call('read_result', args);
    expect(result).toEqual({ isError: true, content: [{ type: 'text', text: expect.stringContaining(cause) }] });
  }
  expect(textOf(await peer.call('read_result', { id, find: '(no such text' }))).toContain('nowhere');
});

test('under an allow list that hides the reader, the note does not send a model to it', async () => {
  const scratch = scratchForTest();
  const args = serveArgs('off', REFERENCE_SERVERS.everything, FLAGS, 'opencode');
  scratch.write('project/opencode.json', {
    mcp: { notes: { type: 'local', command: ['tare', ...args] } },
    permission: { 'notes_*': 'deny', notes_echo: 'allow' },
  });
  const peer = await started(startGateway(scratch, args), { name: 'opencode', version: '1.19.5' });
  expect(await peer.list()).toEqual(['echo']);
  const text = textOf(await peer.call('echo', { message: LOG }));
  expect(text).toMatch(/Tare cut .* rules hide the tool that would read them, so ask for less/);
  expect(text).not.toContain('read_result');
});

test.each(['0', '199', '2.5', 'many', '1000001'])('the gateway does not start with a cap of %s', async (value) => {
  const peer = gateway(scratchForTest(), 'off', REFERENCE_SERVERS.everything, ['--max-result', value]);
  expect(await peer.status).toBe(2);
  expect(peer.stderr.replace(/\s+/g, ' ')).toContain(
    `a whole number of tokens from 200 to 1,000,000, and not "${value}"`,
  );
});
