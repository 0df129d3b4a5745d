// Against a mock that follows the documentation of POST /v1/messages/count_tokens. A word is a token there.
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { modelToCountWith } from '../electron/base/counters/anthropic.ts';
import { makeScratch, tare } from './support/scratch.ts';
import { flagsFor, Workbench } from './support/workbench.ts';

const KEY = 'key-of-the-mock';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const words = (text: string): number => text.split(/\s+/).filter(Boolean).length;

async function open() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const [bodies, waits] = [[], []];
  let limitedAt = 0;
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const reply = (status: number, value: object, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const fail = (status: number, type: string, headers = {}) =>
      reply(status, { type: 'error', error: { type, message: type } }, headers);
    if (request.url !== '/v1/messages/count_tokens' || !request.headers['anthropic-version'])
      return fail(404, 'not_found_error');
    if (request.headers.authorization !== `Bearer ${KEY}`) return fail(401, 'authentication_error');
    if (bodies.length === 4 && limitedAt === 0) {
      limitedAt = Date.now();
      return fail(429, 'rate_limit_error', { 'retry-after': '1' });
    }
    if (bodies.length === 4) waits.push(Date.now() - limitedAt);
    bodies.push(body);
    const { messages, tools = [] } = body;
    if (messages[0].content.trim() === '' || tools.some(({ input_schema }) => input_schema.oneOf))
      return fail(400, 'invalid_request_error');
    const ofTools = tools.reduce((sum, { description }) => sum + 30 + words(description), tools.length > 0 ? 300 : 0);
    return reply(200, { input_tokens: 7 + words(messages[0].content) + ofTools });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` };
  const run = (args: string, more = {}) =>
    tare(scratch, [...args.split(' '), ...flagsFor('opencode-1')], { ...env, ...more });
  return { scratch, run, bodies, waits };
}

test('it counts through the endpoint, says once what it sends, waits when told to, and remembers', async () => {
  const { scratch, run, bodies, waits } = await open();
  scratch.write('home/.config/opencode/opencode.json', { mcp: { docs: { type: 'local', command: ['docs'] } } });
  scratch.write('project/AGENTS.md', `Push with ${SECRET} only.`);
  const odd = { name: 'odd', description: 'One two', inputSchema: { type: 'object', oneOf: [{ required: ['a'] }] } };
  await new Workbench(scratch, 'opencode-1').listed([{ ...odd, name: 'find', inputSchema: { type: 'object' } }, odd]);
  const line = 'list --json --counter anthropic --model anthropic/claude-sonnet-5-6';
  expect((await run('list --json --model anthropic/claude-sonnet-5-6')).status).toBe(0);
  expect(bodies).toEqual([]);

  const first = await run(line);
  expect(first.stderr).toContain("sends text to Anthropic's");
  const report = JSON.parse(first.stdout);
  const [find, rejected] = report.servers[0].tools;
  expect([report.counter, find.tokens, rejected.tokens]).toEqual(['anthropic', 32, 2]);
  const sentFile = bodies.map(({ messages }) => messages[0].content).find((text) => text.includes('Push with'));
  expect(report.items.find(({ kind }) => kind === 'instructions').tokens).toBeGreaterThanOrEqual(words(sentFile));
  expect(JSON.stringify(bodies)).not.toContain(SECRET);
  expect(new Set(bodies.map(({ model }) => model))).toEqual(new Set(['claude-sonnet-5-6']));
  expect(new Set(bodies.map((body) => JSON.stringify(body))).size).toBe(bodies.length);
  expect(waits[0]).toBeGreaterThan(900);

  const sent = bodies.length;
  expect(await run(line, { ANTHROPIC_API_KEY: '' })).toMatchObject({ stdout: first.stdout, stderr: '' });
  scratch.write('project/AGENTS.md', 'Other words.');
  expect(await run(line)).toMatchObject({ status: 0, stderr: '' });
  expect(bodies.length).toBe(sent + 1);
});

test("without a sound key there is no figure, and a team's file cannot choose the counter", async () => {
  const { scratch, run, bodies } = await open();
  const said = (status: number, text: string) => ({ status, stdout: '', stderr: expect.stringContaining(text) });
  expect(await run('list --counter anthropic', { ANTHROPIC_API_KEY: '' })).toMatchObject(said(2, 'needs a key'));
  expect(await run('list --counter anthropic', { ANTHROPIC_API_KEY: 'no' })).toMatchObject(said(3, 'not take the key'));
  scratch.write('project/.tare.json', { budget: 9000, counter: 'anthropic' });
  expect(await run('check')).toMatchObject(said(2, 'cannot choose it'));
  expect(bodies).toEqual([]);
  scratch.write('project/.tare.json', {});
  expect(await run('check --budget 9000 --counter anthropic --save')).toMatchObject(said(2, 'cannot choose it'));
  expect(scratch.read('project/.tare.json')).not.toContain('anthropic');
});

test.each([
  ['claude-opus-5-6[1m]', 'claude-opus-5-6'],
  ['claude-sonnet-4@20250514', 'claude-sonnet-4-20250514'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5-20251001'],
  ['openrouter/anthropic/claude-sonnet-4.6', 'claude-sonnet-4-6'],
  ['gpt-5', 'claude-opus-5-6'],
])('%s is counted as %s', (model, counted) => {
  expect(modelToCountWith(model)).toBe(counted);
});
